package dev.upsweep.internal.rank;

import static java.util.Objects.requireNonNull;

import dev.upsweep.Ops;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.ops.SegmentedReduction;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives some quantiles of all the items, or of each segment. */
public record Quantiles(@Nullable Segmentation segments, List<Double> fractions)
    implements Primitive {
  private static final ElementType F64 = ElementType.of(Storage.F64);

  /**
   * What lies on either side of each quantile.
   *
   * @param weights how far it is from the lower towards the upper; NaN where it is NaN
   */
  private record Neighbours(Node lower, Node upper, Node weights) {}

  public static Call of(Node xs, @Nullable Segmentation segments, double[] fractions) {
    if (xs.type().isRecord() || xs.type() == Node.BOOL) {
      throw new IllegalArgumentException("quantiles need numbers, not " + xs.type());
    }
    List<Double> all = Arrays.stream(requireNonNull(fractions, "fractions")).boxed().toList();
    for (double fraction : all) {
      if (!(fraction >= 0 && fraction <= 1)) {
        throw new IllegalArgumentException(
            "a quantile's fraction must be from 0 to 1, as 0.5 is for the median: " + fraction);
      }
    }
    return new Quantiles(segments, all).on(segments == null ? xs : segments.fit(xs));
  }

  @Override
  public Results run(Composition steps, Call call) {
    Neighbours around = neighbours(steps, call.item(0), /* locates= */ false);
    Node lower = around.lower().converted(F64);
    Node upper = around.upper().converted(F64);
    return steps.run(Evaluation.of(lower.zip(upper, around.weights(), Quantiles::between)));
  }

  /** Gives the indices of each quantile's lower and upper neighbour, and the upper one's weight. */
  public Call sources(Node xs) {
    Primitive locating =
        (steps, call) -> {
          Neighbours around = neighbours(steps, call.item(0), /* locates= */ true);
          return steps.run(new Evaluation().on(around.lower(), around.upper(), around.weights()));
        };
    return locating.on(xs);
  }

  /** From the nearer end, as NumPy does, unless the distance between them is not finite. */
  private static double between(double lower, double upper, double weight) {
    double distance = upper - lower;
    if (weight == 0) {
      return lower;
    } else if (!Double.isFinite(distance)) {
      return lower * (1 - weight) + upper * weight;
    }
    return weight < 0.5 ? lower + distance * weight : upper - distance * (1 - weight);
  }

  private Neighbours neighbours(Composition steps, Node xs, boolean locates) {
    Node stored = steps.resident(xs);
    Node items = stored.within(Ranks.settled(steps, stored.extent()));
    Boundaries parts =
        segments == null
            ? Boundaries.whole(items.extent())
            : Ranks.settled(steps, segments.boundaries(steps, items.extent()));

    int each = fractions.size();
    Node quantiles = Node.indices(parts.segments().map(count -> Math.multiplyExact(count, each)));
    Node segment = quantiles.map((Long q) -> q / each);
    Node lengths = parts.lengths().at(segment);
    Node positions =
        table(steps)
            .at(quantiles.map((Long q) -> q % each))
            .zip(lengths, (Double fraction, Long n) -> fraction * (double) Math.max(n - 1, 0));
    Node wanted =
        positions.zip(
            parts.starts().at(segment),
            (Double position, Long start) -> start + position.longValue());
    // NaNs sort last, and for a GPU one more rank of a whole vector is less work than another read.
    boolean ranksLast =
        segments == null
            && !steps.device().isHost()
            && !items.type().floats().isEmpty()
            && each < Command.Rank.MOST_WINDOWS;
    Node last = items.extent().length().map((Long n) -> Math.max(n - 1, 0));
    Node ranks = steps.evaluated(ranksLast ? Reorderings.concat(wanted, last) : wanted);
    Ranks.Found found =
        new Ranks(steps, Ordering.ASCENDING, parts, ranks, ranksLast ? each + 1 : each)
            .among(items, locates ? Node.indices(items.extent()) : items);
    Node nans =
        ranksLast
            ? nanMarks(greatest(items, locates ? items.at(found.sorted()) : found.sorted(), found))
            : nans(steps, items, parts);
    Node weights =
        steps.evaluated(
            positions.zip(
                lengths,
                nans.at(segment),
                (Double position, Long n, Integer hasNan) ->
                    n == 0 || hasNan != 0 ? Double.NaN : position - Math.floor(position)));

    Node places = found.places().within(weights.extent());
    Node exists = weights.map((Double weight) -> !weight.isNaN());
    Node none = Node.zeros(found.sorted().type(), weights.extent());
    Node next = places.zip(weights, (Long place, Double weight) -> weight > 0 ? place + 1 : place);
    return new Neighbours(
        found.sorted().at(places, exists, none), found.sorted().at(next, exists, none), weights);
  }

  /** A graph cannot read a Java array, so there the fractions are constants. */
  private Node table(Composition steps) {
    if (!steps.isRecorded()) {
      double[] all = fractions.stream().mapToDouble(Double::doubleValue).toArray();
      return steps.resident(Node.ofArray(all));
    }
    return steps.evaluated(
        fractions.stream()
            .map(fraction -> Node.constant(F64, F64.encode(fraction, "a fraction"), Extent.ONE))
            .reduce(Node.zeros(F64, Extent.of(0)), Reorderings::concat));
  }

  /** For each segment, 1 if it has a NaN, and otherwise 0. */
  private static Node nans(Composition steps, Node items, Boundaries parts) {
    Node none = Node.zeros(ElementType.of(Storage.I32), parts.segments());
    if (items.type().floats().isEmpty()) {
      return none;
    }
    return steps.one(SegmentedReduction.within(parts, nanMarks(items), none, Ops.<Integer>or()));
  }

  private static Node nanMarks(Node items) {
    return items.map((Number x) -> Double.isNaN(x.doubleValue()) ? 1 : 0);
  }

  /** What has the last of the ranks that were found, or 0 if there are no items. */
  private static Node greatest(Node items, Node sorted, Ranks.Found found) {
    return sorted.at(
        Reorderings.reversed(found.places()).within(Extent.ONE),
        items.extent().length().map((Long n) -> n > 0),
        Node.zeros(items.type(), Extent.ONE));
  }
}
