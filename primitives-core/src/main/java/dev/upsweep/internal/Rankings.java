package dev.upsweep.internal;

import dev.upsweep.Fn2;
import dev.upsweep.Pairs;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The top-k calls, which sort indices and then take the first few. */
public final class Rankings {
  /** Fewer items are sorted outright, which takes no wait. */
  private static final long LEAST_SAMPLED = 1 << 16;

  private static final int SPARE_STRIDES = 3;

  private Rankings() {}

  /** The indices of the items in a stable order, as a temporary. */
  private static Node permutation(Composition steps, Node items, Ordering order) {
    return steps.temporary(Sorts.indices(steps.policy(), items, order));
  }

  public static <T> Pairs<T, Long> top(StreamPolicy policy, Node xs, long k, Ordering order) {
    requireCount(k);
    try (Composition steps = new Composition(policy)) {
      Node items = steps.resident(xs);
      Node candidates = candidates(steps, items, k, order);
      Node contenders = candidates == null ? items : steps.evaluated(items.at(candidates));
      Node ranking = permutation(steps, contenders, order);
      Node best = ranking.within(ranking.extent().atMost(k));
      Node keys = steps.evaluated(contenders.at(best));
      MemoryView<Long> indices =
          steps.result(candidates == null ? best : candidates.at(best).converted(Node.I64));
      return new PairsResult<>(steps.keep(keys), indices);
    }
  }

  /**
   * The indices of the items that rank no lower than one of an even sample; null if they are not
   * worth finding. The best k are among them once k pass, and the first cut lets about twice that
   * many through, and three strides' worth for luck.
   */
  private static @Nullable Node candidates(Composition steps, Node items, long k, Ordering order) {
    Extent extent = items.extent();
    if (steps.isRecorded() || !paysToSample(extent.bound(), k)) {
      return null;
    }
    long size = extent.isKnown() ? extent.bound() : steps.await(extent.length(), "topK").orElse(0);
    if (!paysToSample(size, k)) {
      return null;
    }
    long stride = (long) Math.sqrt((double) size / SPARE_STRIDES);
    Node all = items.within(Extent.of(size));
    Node ranking = permutation(steps, Reorderings.stride(all, stride), order);
    for (long rank = 2 * k / stride + SPARE_STRIDES; rank <= ranking.extent().bound(); rank *= 8) {
      Node cut = ranking.reindexed(rank - 1, 1, Extent.ONE).map((Long sampled) -> sampled * stride);
      Node passing = steps.positions(noLowerThan(steps, all, cut, order));
      OptionalLong count = steps.await(passing.extent().length(), "topK");
      // After a failure there is nothing to find, and the empty result inherits it.
      if (count.isEmpty() || count.getAsLong() >= k) {
        return passing.within(Extent.of(count.orElse(0)));
      }
    }
    return null;
  }

  private static boolean paysToSample(long size, long k) {
    return size >= LEAST_SAMPLED && k <= size / 8;
  }

  /** Whether a stable sort would put each item no later than the one at an index. */
  private static Node noLowerThan(Composition steps, Node items, Node index, Ordering order) {
    Extent all = items.extent();
    Node pivot = steps.evaluated(items.at(index)).broadcast(all);
    // A comparison of longs would cost the selection registers that it does not have.
    Fn2<Long, Long, Boolean> isNoLater =
        all.bound() <= Integer.MAX_VALUE
            ? (i, last) -> i.intValue() <= last.intValue()
            : (i, last) -> i <= last;
    return Node.indices(all)
        .zip(index.broadcast(all), isNoLater)
        .zip(
            order.precedes(items, pivot),
            order.precedes(pivot, items),
            (Boolean winsTie, Boolean before, Boolean after) -> before || (winsTie && !after));
  }

  public static <T> Pairs<T, Long> top(
      StreamPolicy policy, Node xs, Segmentation segments, long k, Ordering order) {
    requireCount(k);
    try (Composition steps = new Composition(policy)) {
      Node items = steps.resident(segments.fit(xs));
      Extent extent = items.extent();
      List<Node> indices = List.of(Node.indices(extent));
      List<Node> keyed = order.keyed(items, indices);
      Boundaries boundaries = segments.boundaries(steps, extent);
      Node ranking =
          steps.temporary(MergeSorts.sort(steps, extent, keyed, indices, boundaries, order).get(0));
      Node numbers = steps.evaluated(boundaries.numbers(steps, extent));
      Node isTop =
          Node.indices(numbers.extent())
              .zip(
                  Reorderings.gather(boundaries.offsets(), numbers),
                  (Long i, Long start) -> i - start < k);
      Node best = steps.temporary(Selections.select(policy, List.of(ranking, isTop)));
      // Checked, since bad offsets leave the ranking unwritten.
      MemoryView<T> keys = steps.result(Reorderings.gather(items, best));
      return new PairsResult<>(keys, steps.keep(best));
    }
  }

  private static void requireCount(long k) {
    if (k < 0) {
      throw new IllegalArgumentException("k cannot be negative: " + k);
    }
  }
}
