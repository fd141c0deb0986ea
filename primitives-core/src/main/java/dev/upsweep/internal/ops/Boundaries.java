package dev.upsweep.internal.ops;

import dev.upsweep.MutableVec;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Divisor;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.View;
import dev.upsweep.spi.Offsets;

/**
 * Where the segments of a vector lie.
 *
 * @param given U32 or I64: where each segment starts, and then the number of items
 * @param period if not 0, the length of every segment but the last
 */
public record Boundaries(Extent segments, Node given, long period) {
  /** Each 2^this items share the first steps of the search for their segment. */
  private static final int STRETCH_BITS = 6;

  /** For up to this many items, sharing saves less than its step costs. */
  private static final long MOST_UNSHARED = 1 << 21;

  public Boundaries(Extent segments, Node given) {
    this(segments, given, 0);
  }

  /** One segment of all the items. */
  public static Boundaries whole(Extent items) {
    return ofStarts(Node.number(0), items);
  }

  /** Those of the runs that start at some positions. */
  static Boundaries ofStarts(Node starts, Extent items) {
    return new Boundaries(
        starts.extent(), Reorderings.concat(starts, items.length().converted(starts.type())));
  }

  public Node offsets() {
    return given.converted(Node.I64);
  }

  public Node starts() {
    return offsets().within(segments);
  }

  public Node lengths() {
    return starts().zip(offsets().reindexed(1, 1, segments), (Long start, Long end) -> end - start);
  }

  /** These, for a command that takes so many segments and items. */
  public Offsets bind(CommandBuilder call, Span count, Span items) {
    return period != 0
        ? new Offsets(null, period, count.length(), Math.min(period, items.bound()))
        : new Offsets(
            call.readInPlace(call.steps().resident(given)), 0, count.length(), items.bound());
  }

  /** Whether each item is its segment's first. */
  Node heads(Composition steps, Extent items) {
    Node marks = steps.zeroed(Node.BOOL, items.bound());
    MutableVec<Boolean> out = MemoryView.owning(marks);
    Vec<Long> at = View.of(given);
    steps.run(
        Action.forEach(
            segments,
            segment -> {
              long start = at.get(segment);
              if (start < at.get(segment + 1)) {
                out.set(start, true);
              }
            }));
    return marks.within(items);
  }

  /** The segment that each item is in, as a temporary. It is in range whatever the offsets are. */
  public Node numbers(Composition steps, Extent items) {
    Node indices = Node.indices(items);
    if (period != 0) {
      Divisor length = Divisor.of(period);
      return steps.evaluated(indices.map((Long i) -> length.quotient(i)));
    }
    Node offsets = steps.resident(given);
    return items.bound() <= MOST_UNSHARED
        ? endedBy(steps, offsets, indices)
        : steps.evaluated(byStretches(steps, offsets, indices));
  }

  /** The same as a view, which takes little memory however many the items are. */
  Node numbersByStretches(Composition steps, Extent items) {
    return byStretches(steps, steps.resident(given), Node.indices(items));
  }

  /** How many segments end no later than each index. */
  private Node endedBy(Composition steps, Node offsets, Node indices) {
    Node ends = offsets.reindexed(1, 1, segments);
    return steps.one(
        Searches.bounds(
            ends, indices.converted(ends.type()), Ordering.ASCENDING, /* upper= */ true));
  }

  private Node byStretches(Composition steps, Node offsets, Node indices) {
    Node stretches =
        Node.indices(Extent.of((indices.extent().bound() >> STRETCH_BITS) + 2))
            .map((Long k) -> k << STRETCH_BITS);
    Node ended = endedBy(steps, offsets.converted(Node.I64), stretches);
    Node stretch = indices.map((Long i) -> i >> STRETCH_BITS);
    Vec<Long> at = View.of(offsets);
    return indices.zip(
        ended.at(stretch),
        ended.reindexed(1, 1, ended.extent().gaps()).at(stretch),
        (Long i, Long first, Long last) -> {
          long low = first;
          for (long high = last; low < high; ) {
            long middle = (low + high + 1) >>> 1;
            if (at.get(middle) <= i) {
              low = middle;
            } else {
              high = middle - 1;
            }
          }
          return low;
        });
  }
}
