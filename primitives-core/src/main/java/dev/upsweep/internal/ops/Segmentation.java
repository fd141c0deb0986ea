package dev.upsweep.internal.ops;

import dev.upsweep.Fn3;
import dev.upsweep.Op;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Divisor;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.memory.Job;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code Segments} is. Its vectors are read by each call that is given it, and checked
 * unless they are known not to have changed since they passed.
 */
public sealed interface Segmentation {

  static Segmentation ofLength(long length) {
    if (length <= 0) {
      throw new IllegalArgumentException("a segment's length must be positive: " + length);
    }
    return new ByLength(length);
  }

  /** The items, under an extent that fails unless these segments can be theirs. */
  default Node fit(Node items) {
    return items;
  }

  /** The length of every segment but the last, if that is known, and otherwise 0. */
  default long period() {
    return 0;
  }

  Boundaries boundaries(Composition steps, Extent items);

  /** Whether each item is its segment's first. For item 0 it may say either. */
  default Node heads(Composition steps, Extent items) {
    return boundaries(steps, items).heads(steps, items);
  }

  /** 0, and then the running totals of I64 counts. */
  static Node totals(Composition steps, Node counts) {
    Node checked =
        Node.indices(counts.extent())
            .zip(
                counts,
                (Long i, Long count) -> {
                  if (count < 0) {
                    throw new IllegalArgumentException("count " + i + " is negative: " + count);
                  }
                  return count;
                });
    Op<Long> sum = Math::addExact;
    return steps.one(PrefixScan.of(Reorderings.concat(Node.number(0), checked), null, sum));
  }

  private static Boundaries checked(
      Composition steps, Extent segments, Node offsets, Extent items) {
    Extent extent = offsets.extent();
    Fn3<Long, Long, Long, Long> rising =
        (i, before, offset) -> {
          if (offset < 0 || offset < before || (i == 0 && offset != 0)) {
            throw new IllegalArgumentException(
                "offsets must start at 0 and never decrease, but offset " + i + " is " + offset);
          }
          return offset;
        };
    Fn3<Long, Boolean, Long, Long> within =
        (offset, isLast, count) -> {
          if (offset > count || (isLast && offset < count)) {
            throw new IllegalArgumentException(
                "the segments reach to " + offset + ", but the items to " + count);
          }
          return offset;
        };
    Node indices = Node.indices(extent);
    Node isLast =
        indices.zip(extent.length().broadcast(extent), (Long i, Long size) -> i == size - 1);
    Node checked =
        indices
            .zip(Comparisons.previous(offsets), offsets, rising)
            .zip(isLast, items.length().broadcast(extent), within);
    return new Boundaries(segments, steps.evaluated(checked.converted(items.indexType())));
  }

  /** Each segment starts at its offset. */
  final class ByOffsets implements Segmentation {
    /** The job that checks the offsets for so many items, after so many writes to their memory. */
    private record Check(long items, long writes, Job job) {}

    private final Node offsets;
    private final Extent segments;
    // The same memory as a command takes it, if it can.
    private final @Nullable Node inPlace;
    private volatile @Nullable Check check;

    public ByOffsets(Node given) {
      offsets = Reorderings.integers(given, "offsets");
      segments = offsets.extent().gaps();
      int bytes = given.type().leaves().get(0).bytes();
      inPlace =
          given.isContiguous() && given.extent().isKnown() && bytes >= Integer.BYTES
              ? given.reinterpreted(bytes == Long.BYTES ? Node.I64 : ElementType.of(Storage.U32))
              : null;
    }

    @Override
    public Boundaries boundaries(Composition steps, Extent items) {
      if (inPlace == null
          || !items.isKnown()
          || steps.isRecorded()
          || inPlace.allocation().device() != steps.device()
          || !inPlace.allocation().countsEveryWrite()) {
        return checked(steps, segments, offsets, items);
      }
      long writes = inPlace.allocation().writes();
      Check last = check;
      if (last == null || last.items() != items.bound() || last.writes() != writes) {
        Boundaries copy = checked(steps, segments, offsets, items);
        check = new Check(items.bound(), writes, copy.given().allocation().writer());
        return copy;
      }
      return last.job().hasSucceeded()
          ? new Boundaries(segments, inPlace)
          : checked(steps, segments, offsets, items);
    }
  }

  /** Each segment has its count of items. */
  record ByCounts(Node counts) implements Segmentation {

    @Override
    public Boundaries boundaries(Composition steps, Extent items) {
      return checked(steps, counts.extent(), totals(steps, counts), items);
    }
  }

  /** A segment starts every so many items. */
  record ByLength(long period) implements Segmentation {

    @Override
    public Boundaries boundaries(Composition steps, Extent items) {
      Boundaries starts =
          Boundaries.ofStarts(Reorderings.stride(Node.indices(items), period), items);
      return new Boundaries(starts.segments(), starts.given(), period);
    }

    @Override
    public Node heads(Composition steps, Extent items) {
      long every = period;
      if (Long.bitCount(every) == 1) {
        return Node.indices(items).map((Long i) -> (i & (every - 1)) == 0);
      }
      Divisor length = Divisor.of(every);
      return Node.indices(items).map((Long i) -> i == length.quotient(i) * every);
    }
  }

  /** Each run of equal keys is a segment. */
  record ByRuns(Node keys, Ordering order) implements Segmentation {
    public ByRuns(Node keys) {
      this(keys, Ordering.ASCENDING);
    }

    @Override
    public Node fit(Node items) {
      return items.within(items.extent().matching(keys.extent()));
    }

    @Override
    public Boundaries boundaries(Composition steps, Extent items) {
      return Boundaries.ofStarts(
          steps.one(Selection.positions(order.heads(keys.within(items)))), items);
    }

    @Override
    public Node heads(Composition steps, Extent items) {
      return order.changes(keys.within(items));
    }
  }
}
