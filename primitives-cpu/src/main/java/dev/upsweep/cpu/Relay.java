package dev.upsweep.cpu;

import java.util.concurrent.CancellationException;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;

/**
 * Hands a running total from each range to the next, so that one pass over memory does for two.
 * Ranges are claimed in order, so the one that is waited for is always being worked on.
 */
final class Relay {
  private static final int SPINS = 2_000;
  private static final long ABANDONED = Long.MAX_VALUE;

  private final LongBinaryOperator combine;
  private volatile long reached;
  private long total;

  Relay(long start, LongBinaryOperator combine) {
    this.total = start;
    this.combine = combine;
  }

  /** Runs workers that each {@link #pass} once a range, and returns the last total. */
  long run(Workers workers, long count, long grain, Supplier<Workers.Worker> supplier) {
    workers.ranges(count, grain, supplier, () -> release(ABANDONED));
    return total;
  }

  /** Waits for the earlier ranges, adds this one's share, and returns the total before it. */
  long pass(long from, long to, long share) {
    for (int spin = 0; spin < SPINS && reached < from; spin++) {
      Thread.onSpinWait();
    }
    synchronized (this) {
      Workers.waitUntil(this, () -> reached >= from);
      if (reached == ABANDONED) {
        // Never seen: the failure that caused it came first.
        throw new CancellationException();
      }
      long before = total;
      total = combine.applyAsLong(before, share);
      release(to);
      return before;
    }
  }

  private synchronized void release(long next) {
    reached = next;
    notifyAll();
  }
}
