package dev.upsweep.internal;

import dev.upsweep.Pairs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The top-k calls, which sort indices and then take the first few. */
public final class Rankings {
  /** A sample that is any denser saves too little of the sort. */
  private static final long LEAST_SAMPLE_STRIDE = 8;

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
      return steps.pairs(contenders.at(best), candidates == null ? best : candidates.at(best).converted(Node.I64));
    }
  }

  /**
   * The indices of the items that rank no lower than the k-th of an even sample, which the best k
   * are among; null if that is not worth finding. About sqrt(n * k) are sampled, and as many pass.
   */
  private static @Nullable Node candidates(Composition steps, Node items, long k, Ordering order) {
    long rank = Math.max(k, 1);
    Extent extent = items.extent();
    if (steps.isRecorded() || sampleStride(extent.bound(), rank) < LEAST_SAMPLE_STRIDE) {
      return null;
    }
    long size = extent.isKnown() ? extent.bound() : steps.await(extent.length(), "topK").orElse(0);
    long stride = sampleStride(size, rank);
    if (stride < LEAST_SAMPLE_STRIDE) {
      return null;
    }
    Extent all = Extent.of(size);
    Node sample = Reorderings.stride(items.within(all), stride);
    Node cut =
        permutation(steps, sample, order)
            .reindexed(rank - 1, 0, all)
            .map((Long sampled) -> sampled * stride);
    Node isNoLater = Node.indices(all).zip(cut, (Long i, Long last) -> i <= last);
    Node passing = steps.positions(
        order
            .compared(items.within(all), items.at(cut))
            .zip(isNoLater, (Integer sign, Boolean winsTie) -> sign < 0 || (sign == 0 && winsTie)));
    // The sort would wait for the length anyway, and this way nothing else has the input's size.
    return passing.within(Extent.of(steps.await(passing.extent().length(), "topK").orElse(0)));
  }

  private static long sampleStride(long size, long k) {
    return (long) Math.sqrt((double) size / (double) k);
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
              .zip(boundaries.offsets().at(numbers), (Long i, Long start) -> i - start < k);
      Node best =
          steps.temporary(
              Selections.select(policy, List.of(ranking, isTop)));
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
