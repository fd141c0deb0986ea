package dev.upsweep.internal.rank;

import dev.upsweep.Cmp;
import dev.upsweep.Fn2;
import dev.upsweep.Op;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.Keyed;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.ops.SegmentedReduction;
import dev.upsweep.internal.ops.SegmentedSort;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the best k items, of all or of each segment, and their indices. Where {@link RankWindows}
 * cannot, it narrows all the items down to some candidates, and sorts those. Segments then go
 * through {@link Heaps}, or are sorted.
 */
public record TopK(long k, Ordering order, @Nullable Segmentation segments) implements Primitive {
  /** Fewer items are sorted outright, which takes fewer steps and no wait. */
  private static final long LEAST_NARROWED_ON_HOST = 1 << 16;

  private static final long LEAST_NARROWED_ON_DEVICE = 1 << 21;

  /** From so many keys, copying them for the selection kernel costs more than narrowing does. */
  private static final long LEAST_NOT_COPIED = 1 << 27;

  private static final long LEAST_SELECTED_FROM = 64;

  private static final int SPARE_STRIDES = 3;

  /** From this many items for each that is wanted, the best blocks hold few enough to sort. */
  private static final long LEAST_BLOCKED = 1 << 16;

  /** Larger heaps would leave a long segment's work, which a sort shares out, to one thread. */
  private static final long LARGEST_HEAP = 1 << 16;

  public TopK {
    Extent.notNegative(k, "k");
  }

  @Override
  public Results run(Composition steps, Call call) {
    Node items = steps.resident(segments == null ? call.item(0) : segments.fit(call.item(0)));
    return segments == null ? ofAll(steps, items) : ofEach(steps, items, segments);
  }

  private static Results picked(Composition steps, Node items, Node indices) {
    return Results.of(steps.evaluated(items.at(indices)), indices);
  }

  private Results ofAll(Composition steps, Node items) {
    if (RankWindows.areOffered(steps, items, k)) {
      Keyed keyed = Keyed.of(steps, items, order);
      boolean isDearToCopy =
          !RankWindows.readsInPlace(keyed.keys())
              && items.extent().bound() >= LEAST_NOT_COPIED
              && !steps.isRecorded();
      if (RankWindows.suit(keyed.keys(), keyed.order()) && !isDearToCopy) {
        return RankWindows.best(steps, RankWindows.whole(items.extent()), items.extent(), k)
            .of(steps, keyed.keys(), keyed.order(), items);
      }
    }
    Node keys = order.keys(items);
    Node candidates = candidates(steps, keys, k, order.ofKeys());
    Node ranking =
        steps.one(Sorting.indices(candidates == null ? keys : keys.at(candidates), order.ofKeys()));
    Node best = ranking.within(ranking.extent().atMost(k));
    return picked(
        steps,
        items,
        steps.evaluated(candidates == null ? best : candidates.at(best).converted(Node.I64)));
  }

  private Results ofEach(Composition steps, Node items, Segmentation each) {
    Node keys = order.keys(items);
    order.comparator(keys.type());
    Boundaries boundaries = each.boundaries(steps, items.extent());
    if (RankWindows.areOffered(steps, items, k) && RankWindows.suit(keys, order)) {
      boundaries = Ranks.settled(steps, boundaries);
      if (RankWindows.areFewEnough(
          boundaries.segments().bound(), items.extent(), LEAST_SELECTED_FROM)) {
        return RankWindows.best(steps, boundaries, items.extent(), k).of(steps, keys, order, items);
      }
    }
    return picked(steps, items, byHeapsOrSort(steps, items, boundaries));
  }

  private Node byHeapsOrSort(Composition steps, Node items, Boundaries boundaries) {
    Extent extent = items.extent();
    Node keys = order.keys(items);
    if (steps.device().isHost()
        && !steps.isRecorded()
        && k <= LARGEST_HEAP
        && extent.bound() <= Integer.MAX_VALUE - 2 * LARGEST_HEAP
        && StableOrder.suits(keys)) {
      return Heaps.best(steps, StableOrder.of(steps.resident(keys), order.ofKeys()), boundaries, k);
    }
    Node ranking = steps.one(SegmentedSort.within(boundaries, items, Node.indices(extent), order));
    Node numbers = boundaries.numbers(steps, extent);
    long most = k;
    Node isTop =
        Node.indices(numbers.extent())
            .zip(
                Reorderings.gather(boundaries.offsets(), numbers),
                (Long i, Long start) -> i - start < most);
    return steps.one(new Selection().on(ranking, isTop));
  }

  /** Ascending indices that include the best k; null if they are not worth finding. */
  private static @Nullable Node candidates(Composition steps, Node keys, long k, Ordering order) {
    Extent extent = keys.extent();
    if (steps.isRecorded() || !paysToNarrow(steps, extent.bound(), k)) {
      return null;
    }
    Extent known = extent.isKnown() ? extent : steps.await(extent.length(), 0, "topK");
    long size = known.bound();
    if (!paysToNarrow(steps, size, k)) {
      return null;
    }
    Keyed all = Keyed.of(steps, keys.within(known), order);
    return k > 0 && size / k >= LEAST_BLOCKED && !all.keys().type().isRecord()
        ? inBestBlocks(steps, all.keys(), k, all.order())
        : noLowerThanASample(steps, all.keys(), k, all.order());
  }

  /**
   * The k blocks whose best keys rank first, and what is left after the last whole block. Each of
   * them has a key that beats all those of the other blocks.
   */
  private static Node inBestBlocks(Composition steps, Node keys, long k, Ordering order) {
    long size = keys.extent().bound();
    int bits = (Long.SIZE - Long.numberOfLeadingZeros(size / k) + 1) / 2;
    Node ranking = steps.one(Sorting.indices(bestOfEach(steps, keys, 1L << bits, order), order));
    Node chosen = ranking.within(Extent.of(k)).converted(keys.extent().indexType());
    Node blocks = steps.one(Sorting.of(List.of(chosen), Ordering.ASCENDING));
    long mask = (1L << bits) - 1;
    Node places = Node.indices(Extent.of((k << bits) + (size & mask)));
    return places.zip(
        blocks.at(places.map((Long i) -> Math.min(i >> bits, k - 1))),
        (Long i, Long block) -> (i >> bits < k ? block << bits : size & ~mask) | (i & mask));
  }

  /** The best key of each whole block. */
  private static Node bestOfEach(Composition steps, Node keys, long length, Ordering order) {
    Cmp<?> custom = order.comparator(keys.type());
    Cmp<?> natural = Comparisons.natural(keys.type().leaves().get(0));
    Cmp<?> cmp = custom != null ? custom : order.descending() ? natural.reversed() : natural;
    Op<?> op = better(cmp);
    Extent whole = Extent.of(keys.extent().bound() / length * length);
    Node operands = Operators.operands(keys.within(whole), op);
    Boundaries blocks = Segmentation.ofLength(length).boundaries(steps, whole);
    Call best =
        SegmentedReduction.within(blocks, operands, Reorderings.stride(operands, length), op);
    return steps.one(best).converted(keys.type());
  }

  private static <T> Op<T> better(Cmp<T> order) {
    return (a, b) -> order.compare(b, a) < 0 ? b : a;
  }

  /**
   * The keys that rank no lower than one of a sample, which has an item from a hashed place in each
   * stride. The best k are among them once k pass, and the first cut lets about twice that many
   * through, and three strides' worth for luck.
   */
  private static @Nullable Node noLowerThanASample(
      Composition steps, Node keys, long k, Ordering order) {
    long stride = (long) Math.sqrt((double) keys.extent().bound() / SPARE_STRIDES);
    Node places =
        Node.indices(Extent.of(keys.extent().bound() / stride))
            .map((Long i) -> i * stride + ((Ranks.mixed(i) * stride) >>> 32));
    Results sorted = steps.run(Sorting.of(List.of(keys.at(places), places), order));
    Node pivots = sorted.get(0);
    Node ranking = sorted.get(1);
    for (long rank = 2 * k / stride + SPARE_STRIDES; rank <= ranking.extent().bound(); rank *= 8) {
      Node pivot = pivots.reindexed(rank - 1, 0, keys.extent());
      Node index = ranking.reindexed(rank - 1, 0, keys.extent());
      Node passing = steps.one(Selection.positions(noLowerThan(keys, pivot, index, order)));
      Extent count = steps.await(passing.extent().length(), k, "topK");
      // After a failure there is nothing to find, and the result inherits it.
      if (count.bound() >= k) {
        return passing.within(count);
      }
    }
    return null;
  }

  private static boolean paysToNarrow(Composition steps, long size, long k) {
    boolean isHost = steps.context().device().isHost();
    return size >= (isHost ? LEAST_NARROWED_ON_HOST : LEAST_NARROWED_ON_DEVICE) && k <= size / 8;
  }

  /** Whether a stable sort would put each key no later than a pivot, which is at an index. */
  private static Node noLowerThan(Node keys, Node pivot, Node index, Ordering order) {
    // A comparison of longs would cost the selection registers that it does not have.
    Fn2<Long, Long, Boolean> isNoLater =
        keys.extent().bound() <= Integer.MAX_VALUE
            ? (i, sampled) -> i.intValue() <= sampled.intValue()
            : (i, sampled) -> i <= sampled;
    return Node.indices(keys.extent())
        .zip(index, isNoLater)
        .zip(
            order.precedes(keys, pivot),
            order.precedes(pivot, keys),
            (Boolean winsTie, Boolean before, Boolean after) -> before || (winsTie && !after));
  }
}
