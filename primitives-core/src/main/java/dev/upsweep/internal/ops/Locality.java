package dev.upsweep.internal.ops;

import dev.upsweep.MutableVec;
import dev.upsweep.internal.expr.Atomics;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.vec.MemoryView;

/**
 * Tells whether a scatter would miss a GPU's cache at most of its items, which costs more than to
 * sort them. It counts the lines of memory that a few stretches of the indices touch.
 */
final class Locality {
  /** With fewer items, the count would cost much of what it can save. */
  private static final long LEAST_ITEMS = 1 << 25;

  private static final long CACHED_BYTES = 32 << 20;
  private static final int LINE_BYTES = 64;
  private static final int STRETCHES = 16;
  private static final int STRETCH = 4096;
  private static final int SAMPLES = STRETCHES * STRETCH;
  private static final int MARK_BITS = 20;

  private Locality() {}

  static boolean isPoor(Extent sampledLines) {
    return sampledLines.bound() > SAMPLES / 2;
  }

  /**
   * As {@link Composition#await} gives it, or 0 with no wait if it cannot matter. The indices are
   * I64s, and need not be in range.
   */
  static Extent sampledLines(Composition steps, Node indices, Node out) {
    Extent extent = indices.extent();
    long bytes = out.type().dtype().bytes();
    // The oracle cannot verify an action that uses old values.
    if (steps.isRecorded()
        || steps.context().verifier() != null
        || !extent.isKnown()
        || extent.bound() < LEAST_ITEMS
        || out.extent().bound() * bytes <= CACHED_BYTES
        || !steps.reachesAll(indices)) {
      return Extent.of(0);
    }
    long gap = extent.bound() / STRETCHES;
    Node places = Node.indices(Extent.of(SAMPLES)).map((Long s) -> place(s, gap));
    Node lines = indices.at(places).map((Long index) -> index * bytes / LINE_BYTES);
    Node count = steps.zeroed(Node.I64, 1);
    MutableVec<Long> marks =
        MemoryView.owning(steps.zeroed(Node.I64, (1 << MARK_BITS) / Long.SIZE));
    MutableVec<Long> distinct = MemoryView.owning(count);
    Deposit<Long> mark =
        (line, unused) -> {
          long hash = (line * 0x9e37_79b9_7f4a_7c15L) >>> -MARK_BITS;
          if ((Atomics.or(marks, hash / Long.SIZE, 1L << hash) & (1L << hash)) == 0) {
            Atomics.add(distinct, 0, 1L);
          }
        };
    steps.run(Action.forEachPair(lines, lines, mark));
    return steps.await(count, 0, "a scatter");
  }

  /** Evenly spaced stretches would repeat each other where the indices have a period. */
  private static long place(long sample, long gap) {
    long stretch = sample / STRETCH;
    return stretch * gap + stretch * stretch * 1_000_003 % (gap - STRETCH) + sample % STRETCH;
  }
}
