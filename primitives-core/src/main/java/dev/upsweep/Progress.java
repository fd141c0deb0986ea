package dev.upsweep;

/**
 * How far a call has got that streams through a GPU, because its vectors do not fit there.
 *
 * @param done the items that it has finished with
 * @param total its items, once for each pass over them: a sort makes two, and other calls one
 * @see Policy#withProgress
 */
public record Progress(long done, long total) {
  /** The share that is done, from 0 to 1. */
  public double fraction() {
    return total == 0 ? 1 : (double) done / total;
  }
}
