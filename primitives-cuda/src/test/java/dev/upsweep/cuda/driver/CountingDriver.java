package dev.upsweep.cuda.driver;

/**
 * Counts the calls of the thread that made it. It allocates nothing and takes no lock, so all that
 * a call costs on it is the library's own.
 */
public class CountingDriver extends IdleDriver {
  private final Thread counted = Thread.currentThread();
  private long calls;

  public final long calls() {
    return calls;
  }

  @Override
  protected final void called() {
    if (Thread.currentThread().equals(counted)) {
      calls++;
    }
  }
}
