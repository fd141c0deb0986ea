package dev.upsweep.internal.rank;

import dev.upsweep.Fn3;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.Histograms;
import dev.upsweep.internal.ops.Searches;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.ops.SegmentedSort;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.rank.StableOrder.Precedence;
import dev.upsweep.internal.vec.View;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.List;

/**
 * Finds what a stable sort of each segment would put at a few ranks: by {@link RankWindows} where
 * they serve, and otherwise after Floyd and Rivest. A sorted sample gives a bound on either side of
 * each rank. The bounds cut each segment into bands, whose items are counted, and only the bands
 * that hold a rank are sorted. Any bounds would give the right answer; a sample's leave about
 * n^(2/3) items.
 */
final class Ranks {
  /** Fewer items are sorted outright, which takes fewer steps and no wait. */
  private static final long LEAST_NARROWED_ON_HOST = 1 << 16;

  private static final long LEAST_NARROWED_ON_DEVICE = 1 << 21;

  private static final long LEAST_TO_A_WINDOW = 256;

  /** A denser sample, with the bands that it leaves, would be about half of the items. */
  private static final long LEAST_STRIDE = 8;

  /** Each item is compared with both bounds of each rank. */
  private static final int MOST_RANKS = 8;

  /** Past this many, the host's radix sort of all the items is the quicker. */
  private static final int MOST_RANKS_BESIDE_RADIX = 1;

  /** A GPU counts more bins than this in global memory, where neighbours would collide. */
  private static final long MOST_BANDS_ON_DEVICE = 11_264;

  private static final ElementType I32 = ElementType.of(Storage.I32);

  /** Rank q's item is {@code sorted[places[q]]}, and the next in its segment follows it there. */
  record Found(Node sorted, Node places) {}

  private final Composition steps;
  private final Ordering order;
  private final Boundaries segments;
  private final Node ranks;
  private final int each;

  /**
   * @param order that {@linkplain Ordering#ofKeys of the keys themselves}
   * @param ranks I64s in memory that count from the vector's start, {@code each} for each segment.
   *     Those of an empty segment are its start.
   */
  Ranks(Composition steps, Ordering order, Boundaries segments, Node ranks, int each) {
    this.steps = steps;
    this.order = order;
    this.segments = segments;
    this.ranks = ranks;
    this.each = each;
  }

  /** Waits for a length that may decide on the method. */
  static Extent settled(Composition steps, Extent extent) {
    return extent.isKnown() || !areMany(steps, extent)
        ? extent
        : steps.await(extent.length(), extent.bound(), "a length");
  }

  static Boundaries settled(Composition steps, Boundaries given) {
    return new Boundaries(settled(steps, given.segments()), given.given(), given.period());
  }

  private static boolean areMany(Composition steps, Extent items) {
    long least = steps.device().isHost() ? LEAST_NARROWED_ON_HOST : LEAST_NARROWED_ON_DEVICE;
    return !steps.isRecorded() && items.bound() >= least;
  }

  /** Finds the items of a vector, which may be the keys, by keys in memory. */
  Found among(Node keys, Node moved) {
    Extent count = segments.segments();
    if (each > 0
        && each <= Command.Rank.MOST_WINDOWS
        && RankWindows.areOffered(steps, keys, 2)
        && RankWindows.suit(keys, order)
        && RankWindows.areFewEnough(count.bound() * each, keys.extent(), LEAST_TO_A_WINDOW)) {
      return inWindows(keys, moved);
    }
    double length = (double) keys.extent().bound() / Math.max(count.bound(), 1);
    // This makes the least of the sample and the bands together.
    long stride = (long) Math.cbrt(length / (4.0 * each * each));
    boolean isHost = steps.device().isHost();
    boolean narrows =
        keys.extent().isKnown()
            && count.isKnown()
            && areMany(steps, keys.extent())
            && StableOrder.suits(keys)
            && each > 0
            && each
                <= (isHost && isWhole() && order.custom() == null
                    ? MOST_RANKS_BESIDE_RADIX
                    : MOST_RANKS)
            && stride >= LEAST_STRIDE
            && bands() <= (isHost ? Integer.MAX_VALUE : MOST_BANDS_ON_DEVICE);
    return narrows
        ? narrowed(keys, moved, stride)
        : new Found(sorted(keys, moved, segments), ranks);
  }

  private Found inWindows(Node keys, Node moved) {
    Boundaries parts = isWhole() ? RankWindows.whole(keys.extent()) : segments;
    Node pairs = RankWindows.pairsFrom(ranks, each, parts).viewOf(steps, keys, order, moved).get(0);
    return new Found(pairs, Node.indices(ranks.extent()).map((Long q) -> 2 * q));
  }

  private boolean isWhole() {
    return segments.segments().equals(Extent.ONE);
  }

  private int bandsOfEach() {
    return 2 * each + 1;
  }

  private long bands() {
    return segments.segments().bound() * bandsOfEach();
  }

  private Node sorted(Node keys, Node moved, Boundaries parts) {
    if (!isWhole()) {
      return steps.one(SegmentedSort.within(parts, keys, moved, order));
    }
    return steps.one(
        moved == keys
            ? Sorting.of(List.of(keys), order)
            : new Sorting(order, /* keepsKeys= */ false).on(keys, moved));
  }

  private Found narrowed(Node keys, Node moved, long stride) {
    Node bands = steps.evaluated(bandOfEach(StableOrder.of(keys, order), bounds(keys, stride)));
    Node counts = steps.one(new Histograms.Counting(Extent.of(bands())).on(bands.converted(I32)));
    Node starts = Segmentation.totals(steps, counts);
    Node wanted = steps.evaluated(holdingARank(starts));
    Node keptStarts =
        Segmentation.totals(steps, counts.zip(wanted, (Long n, Boolean is) -> is ? n : 0));

    Vec<Boolean> isWanted = View.of(wanted);
    Node flags = bands.map((Integer band) -> isWanted.get(band));
    Results kept =
        steps.run(
            moved == keys
                ? new Selection().on(keys, flags)
                : new Selection().on(keys, moved, flags));
    Node offsets = steps.evaluated(Reorderings.stride(keptStarts, bandsOfEach()));
    Boundaries parts = new Boundaries(segments.segments(), offsets);
    Node sorted = sorted(kept.get(0), kept.get(moved == keys ? 0 : 1), parts);

    Node ends = starts.reindexed(1, 1, counts.extent());
    Node band = steps.one(Searches.bounds(ends, ranks, Ordering.ASCENDING, /* upper= */ true));
    Node places =
        ranks.zip(
            starts.at(band),
            keptStarts.at(band),
            (Long rank, Long start, Long keptStart) -> rank - start + keptStart);
    return new Found(sorted, steps.evaluated(places));
  }

  /** For each rank, the indices of two items that very likely lie on either side of it. */
  private Node bounds(Node keys, long stride) {
    long size = keys.extent().bound() / stride;
    Node sample = Node.indices(Extent.of(size)).map((Long j) -> j * stride + mixed(j) % stride);
    Node offsets = steps.evaluated(segments.offsets().map((Long offset) -> offset / stride));
    Node sorted = sorted(keys.at(sample), sample, new Boundaries(segments.segments(), offsets));

    Vec<Long> starts = View.of(offsets);
    Vec<Long> targets = View.of(ranks);
    long width = 2L * each;
    Node chosen =
        Node.indices(Extent.of(2 * ranks.extent().bound()))
            .map(
                (Long bound) -> {
                  long first = starts.get(bound / width);
                  long end = starts.get(bound / width + 1);
                  // At least four standard deviations of the rank's place in the sample.
                  long margin = 2 * (long) Math.sqrt((double) (end - first));
                  long place = targets.get(bound / 2) / stride + (bound % 2 * 2 - 1) * margin;
                  return Math.min(Math.max(Math.min(place, end - 1), first), size - 1);
                });
    return steps.evaluated(sorted.at(chosen));
  }

  /** A hash that is not negative, so that no period in the items lines up with the sample. */
  static long mixed(long number) {
    long bits = (number + 1) * 0x9E3779B97F4A7C15L;
    return ((bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32;
  }

  /** An item's band, within those of its segment, is the number of bounds before it. */
  private <M> Node bandOfEach(StableOrder<?, M> stable, Node bounds) {
    Node leads = stable.leads().map(stable.measure());
    Extent extent = leads.extent();
    Vec<M> boundLeads = View.of(steps.evaluated(leads.at(bounds)));
    Vec<Long> boundIndices = View.of(bounds);
    Precedence<M> before = stable.precedence();
    Node indices = Node.indices(extent);
    Node numbers = isWhole() ? null : segments.numbers(steps, extent);
    int width = 2 * each;
    Node bands =
        numbers == null
            ? Node.zeros(I32, extent)
            : numbers.map((Long s) -> s.intValue() * (width + 1));
    // A view for each rank, since a loop of so few turns would cost more than its work.
    for (int q = 0; q < each; q++) {
      int first = 2 * q;
      Fn3<M, Long, Long, Integer> passed =
          (lead, i, segment) -> {
            int j = segment.intValue() * width + first;
            return before.of(boundLeads.get(j), boundIndices.get(j), lead, i)
                + before.of(boundLeads.get(j + 1), boundIndices.get(j + 1), lead, i);
          };
      Node more =
          numbers == null
              ? leads.zip(indices, (M lead, Long i) -> passed.apply(lead, i, 0L))
              : leads.zip(indices, numbers, passed);
      bands = bands.zip(more, Integer::sum);
    }
    return bands() <= 1 << Byte.SIZE ? bands.converted(ElementType.of(Storage.U8)) : bands;
  }

  /** Whether each band holds one of its segment's ranks, or the rank after one. */
  private Node holdingARank(Node bandStarts) {
    Vec<Long> starts = View.of(bandStarts);
    Vec<Long> targets = View.of(ranks);
    long width = bandsOfEach();
    long count = each;
    return Node.indices(Extent.of(bands()))
        .map(
            (Long band) -> {
              boolean holds = false;
              for (long q = 0; q < count; q++) {
                long rank = targets.get(band / width * count + q);
                holds |= starts.get(band) <= rank + 1 && rank < starts.get(band + 1);
              }
              return holds;
            });
  }
}
