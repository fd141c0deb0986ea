package dev.upsweep.internal;

import dev.upsweep.IndexFn;
import dev.upsweep.MutableVec;
import dev.upsweep.Ops;
import dev.upsweep.Vec;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Offsets;

/**
 * Where the segments of a vector lie.
 *
 * @param offsets I64: where each segment starts, and then the number of items
 * @param period if not 0, the length of every segment but the last
 */
record Boundaries(Extent segments, Node offsets, long period) {
  Boundaries(Extent segments, Node offsets) {
    this(segments, offsets, 0);
  }

  /** Those of the runs that start at some positions. */
  static Boundaries ofStarts(Node starts, Extent items) {
    return new Boundaries(starts.extent(), Reorderings.concat(starts, items.length()));
  }

  Node starts() {
    return offsets.within(segments);
  }

  Node ends() {
    return offsets.reindexed(1, 1, segments);
  }

  /** These, for a command that takes so many segments and items. */
  Offsets bind(Composition steps, Call call, Call.Span count, Call.Span items) {
    return period != 0
        ? new Offsets(null, period, count.length(), Math.min(period, items.bound()))
        : new Offsets(call.readInPlace(steps.resident(offsets)), 0, count.length(), items.bound());
  }

  /** Whether each item is its segment's first. */
  Node heads(Composition steps, Extent items) {
    return marked(steps, items, Node.BOOL, segment -> true);
  }

  /** The segment that each item is in. */
  Node numbers(Composition steps, Extent items) {
    Node marks = marked(steps, items, Node.I64, segment -> segment);
    return steps.temporary(Scans.scan(steps.policy(), marks, null, Ops.<Long>max()));
  }

  /** Zeros, but for a mark on the first item of each segment that has one. */
  private <T> Node marked(Composition steps, Extent items, ElementType type, IndexFn<T> mark) {
    Node marks = steps.zeroed(type, items.bound());
    MutableVec<T> out = MemoryView.owning(marks);
    Vec<Long> at = offsets.vec();
    steps.forEach(
        segments,
        segment -> {
          long start = at.get(segment);
          if (start < at.get(segment + 1)) {
            out.set(start, mark.apply(segment));
          }
        });
    return marks.within(items);
  }
}
