package dev.upsweep.internal.hash;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.queue.Allocations;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.spi.ElementType;

/**
 * Gives ranges of a vector that is never stored the totals that a reduction by runs would, as their
 * items arrive. Lambdas inline its methods, and only one thread at a time may use a range.
 *
 * <p>Cut a run into the longest blocks whose lengths are powers of two that divide their starts.
 * The contract's restarting scan reduces each block as a full tree, and then combines the blocks
 * from left to right. So each range keeps a stack of its blocks' totals.
 */
final class GrowingTrees<T> {
  /** A power of four. Items wait in blocks of it, since pushing each would mispredict a branch. */
  private static final int BATCH = 16;

  private final Op<T> op;
  private final long depth;
  private final MutableVec<Long> starts;
  private final MutableVec<Long> ends;
  private final MutableVec<Long> heights;
  private final MutableVec<T> waiting;
  private final MutableVec<T> stacks;

  /** For so many ranges of a vector of this size. */
  GrowingTrees(Composition steps, long ranges, long size, ElementType type, Op<T> op) {
    this.op = op;
    depth = 2L * (Long.SIZE - Long.numberOfLeadingZeros(size));
    starts = MemoryView.owning(steps.zeroed(Node.I64, ranges));
    ends = MemoryView.owning(steps.zeroed(Node.I64, ranges));
    heights = MemoryView.owning(steps.zeroed(Node.I64, ranges));
    waiting = MemoryView.owning(Allocations.uninitialized(steps, type, ranges * BATCH));
    stacks = MemoryView.owning(Allocations.uninitialized(steps, type, ranges * depth));
  }

  void begin(long range, long start) {
    starts.set(range, start);
    ends.set(range, start);
  }

  void add(long range, T item) {
    long at = ends.get(range);
    ends.set(range, at + 1);
    waiting.set(range * BATCH + (at & (BATCH - 1)), item);
    if ((at & (BATCH - 1)) == BATCH - 1) {
      flush(range, at + 1);
    }
  }

  /** After its last item. */
  void end(long range) {
    long end = ends.get(range);
    if ((end & (BATCH - 1)) != 0) {
      flush(range, end);
    }
  }

  /** Extends a range by the one that follows it. Both have ended. */
  void append(long range, long next) {
    long end = ends.get(next);
    for (long at = starts.get(next), block = 0; at < end; at += blockAt(at, end), block++) {
      push(range, at, blockAt(at, end), stacks.get(next * depth + block));
    }
  }

  /** Of a range that has ended, and has items. */
  T total(long range) {
    T total = stacks.get(range * depth);
    for (long block = 1; block < heights.get(range); block++) {
      total = op.apply(total, stacks.get(range * depth + block));
    }
    return total;
  }

  private static long blockAt(long start, long end) {
    return Long.lowestOneBit(start | Long.highestOneBit(end - start));
  }

  // With loops, and one push: the CPU's code for a lambda is slow if it is very long.
  private void flush(long range, long end) {
    long batch = (end - 1) & -BATCH;
    long first = range * BATCH;
    long from = Math.max(starts.get(range), batch);
    long length = end - from == BATCH ? BATCH : 1;
    for (long part = 1; part < length; part *= 4) {
      for (long i = first; i < first + BATCH; i += 4 * part) {
        T left = op.apply(waiting.get(i), waiting.get(i + part));
        T right = op.apply(waiting.get(i + 2 * part), waiting.get(i + 3 * part));
        waiting.set(i, op.apply(left, right));
      }
    }
    for (long at = from; at < end; at += length) {
      push(range, at, length, waiting.get(first + at - batch));
    }
  }

  /** A block joins the one before it, for as long as the two are the halves of another. */
  private void push(long range, long at, long length, T block) {
    long start = starts.get(range);
    long height = heights.get(range);
    T total = block;
    for (long half = length; (at & half) != 0 && (at & -(2 * half)) >= start; half *= 2) {
      total = op.apply(stacks.get(range * depth + --height), total);
    }
    stacks.set(range * depth + height, total);
    heights.set(range, height + 1);
  }
}
