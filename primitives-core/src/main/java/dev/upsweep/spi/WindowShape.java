package dev.upsweep.spi;

/**
 * The contract's bracketing of windows of at least 2 items. The items are cut into chunks, and the
 * windows that start in one chunk share nearly all of their work.
 *
 * <p>A window is {@code head ⊕ rest}. Its head is its part of that chunk, combined from the right.
 * Its rest is combined from the left, and starts with a <i>seed</i>: the {@link #middle} chunks, or
 * with none of those one item. The middle is itself a window, of the whole chunks' totals, and a
 * total is the longest head.
 */
public record WindowShape(long width) {
  public static final int LONGEST_CHUNK = 15;

  /** It is odd, so that the threads of a GPU, with a chunk each, use different banks. */
  public int chunk() {
    return (int) Math.min((width - 2) | 1, LONGEST_CHUNK);
  }

  /** How many whole chunks, after its first, every window has as its seed. */
  public long middle() {
    return Math.max(width / LONGEST_CHUNK - 1, 0);
  }

  /** Where the seed ends, from the start of the window's first chunk. */
  public long seedEnd() {
    return chunk() + Math.max(middle() * LONGEST_CHUNK, 1);
  }

  /** The items after the seed in a chunk's first window, which are fewer than the longest chunk. */
  public int lead() {
    return (int) (width - seedEnd());
  }

  public long windows(long items) {
    return Math.max(items - width + 1, 0);
  }
}
