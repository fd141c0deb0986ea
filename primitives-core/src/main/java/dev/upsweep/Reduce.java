package dev.upsweep;

import static dev.upsweep.internal.policy.BasePolicy.run;
import static dev.upsweep.internal.vec.MemoryView.target;
import static dev.upsweep.internal.vec.View.flags;
import static dev.upsweep.internal.vec.View.node;

import dev.upsweep.internal.hash.GroupedReduction;
import dev.upsweep.internal.ops.Extremum;
import dev.upsweep.internal.ops.MinMax;
import dev.upsweep.internal.ops.Reduction;
import dev.upsweep.internal.ops.Runs;
import dev.upsweep.internal.ops.SegmentedReduction;
import dev.upsweep.internal.ops.Windows;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.rank.Quantiles;
import dev.upsweep.internal.vec.View;
import dev.upsweep.spi.BuiltIn;

/**
 * Combines a vector into one value, over one fixed tree, so floats give the same bits on every
 * policy. Narrow types are combined, and returned, in their Java type.
 *
 * <p>A sum of ints wraps, as in Java: sum {@code xs.cast(DType.I64)} if it may not fit.
 *
 * <pre>{@code
 * try (Scope p = Policy.auto().scope()) {
 *   Vec<Integer> amounts = Vec.of(new int[] {30, 5, 12, 8});
 *   Vec<Integer> shops = Vec.of(new int[] {7, 3, 7, 3});
 *   System.out.println(Reduce.sum(p, amounts).join());
 *   System.out.println(Reduce.count(p, amounts.map(x -> x > 10)).join());
 *   System.out.println(Reduce.of(p, amounts, 0, (a, b) -> a | b).join());
 *   System.out.println(Reduce.grouped(p, shops, amounts, Ops.sum()).toMap());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * 55
 * 2
 * 31
 * {3=13, 7=42}
 * }</pre>
 */
public final class Reduce {
  private Reduce() {}

  /** The sum, or 0 if there are no items. */
  public static <T extends Number> Scalar<T> sum(Policy p, Vec<T> xs) {
    return run(p, Reduction.orElse(node(xs, "xs"), BuiltIn.SUM, 0)).scalar();
  }

  /** The product, or 1 if there are no items. */
  public static <T extends Number> Scalar<T> product(Policy p, Vec<T> xs) {
    return run(p, Reduction.orElse(node(xs, "xs"), BuiltIn.PRODUCT, 1)).scalar();
  }

  /**
   * The least item, or NaN if there is one. Empty input is a {@link
   * java.util.NoSuchElementException}.
   */
  public static <T extends Number> Scalar<T> min(Policy p, Vec<T> xs) {
    return run(p, Reduction.nonEmpty(node(xs, "xs"), BuiltIn.MIN)).scalar();
  }

  /** The greatest item, or NaN if there is one. Empty input fails as for {@link #min}. */
  public static <T extends Number> Scalar<T> max(Policy p, Vec<T> xs) {
    return run(p, Reduction.nonEmpty(node(xs, "xs"), BuiltIn.MAX)).scalar();
  }

  /** Both {@link #min} and {@link #max}, from one read of the items. */
  public static <T extends Number> Extremes<T> minMax(Policy p, Vec<T> xs) {
    return run(p, new MinMax().on(node(xs, "xs"))).extremes();
  }

  /** The first index of what {@link #min} gives. */
  public static <T extends Number> Scalar<Long> argMin(Policy p, Vec<T> xs) {
    return run(p, new Extremum(/* greatest= */ false).on(node(xs, "xs"))).scalar(Extremum.INDEX);
  }

  /** For each segment, the index in {@code xs} of its first least item, or -1 if it is empty. */
  public static <T extends Number> MutableVec<Long> argMin(Policy p, Vec<T> xs, Segments segments) {
    Extremum least = new Extremum(/* greatest= */ false);
    return run(p, least.ofEach(node(xs, "xs"), Segments.of(segments))).vector();
  }

  /** The first index of what {@link #max} gives. */
  public static <T extends Number> Scalar<Long> argMax(Policy p, Vec<T> xs) {
    return run(p, new Extremum(/* greatest= */ true).on(node(xs, "xs"))).scalar(Extremum.INDEX);
  }

  /** For each segment, the index in {@code xs} of its first greatest item, or -1 if it is empty. */
  public static <T extends Number> MutableVec<Long> argMax(Policy p, Vec<T> xs, Segments segments) {
    Extremum greatest = new Extremum(/* greatest= */ true);
    return run(p, greatest.ofEach(node(xs, "xs"), Segments.of(segments))).vector();
  }

  /**
   * For each fraction from 0 to 1, what lies at {@code fraction * (size - 1)} among the sorted
   * items: on the line between two of them, as by NumPy's default rule. It is NaN if there is a NaN
   * or no item. Like a sort, it may wait for a length.
   */
  public static <T extends Number> MutableVec<Double> quantiles(
      Policy p, Vec<T> xs, double... fractions) {
    return run(p, Quantiles.of(node(xs, "xs"), null, fractions)).vector();
  }

  /**
   * The {@linkplain #quantiles(Policy, Vec, double...) quantiles} of each segment, one segment
   * after another. Those of an empty one are NaN.
   */
  public static <T extends Number> MutableVec<Double> quantiles(
      Policy p, Vec<T> xs, Segments segments, double... fractions) {
    return run(p, Quantiles.of(node(xs, "xs"), Segments.of(segments), fractions)).vector();
  }

  /** The vector's length. Unlike {@link Vec#size}, it does not wait for a selection. */
  public static Scalar<Long> size(Policy p, Vec<?> xs) {
    return run(p, Reduction.orElse(node(xs, "xs").extent().length(), BuiltIn.SUM, 0)).scalar();
  }

  /** How many flags are true. */
  public static Scalar<Long> count(Policy p, Vec<Boolean> flags) {
    return run(p, Reduction.count(flags(flags, "flags"))).scalar();
  }

  /** Whether no flag is false. */
  public static Scalar<Boolean> all(Policy p, Vec<Boolean> flags) {
    return run(p, Reduction.orElse(flags(flags, "flags"), BuiltIn.AND, 1)).scalar();
  }

  /** Whether some flag is true. */
  public static Scalar<Boolean> any(Policy p, Vec<Boolean> flags) {
    return run(p, Reduction.orElse(flags(flags, "flags"), BuiltIn.OR, 0)).scalar();
  }

  /** {@code init} combined with the reduction of the items. It need not be neutral. */
  public static <T> Scalar<T> of(Policy p, Vec<T> xs, T init, Op<T> op) {
    return run(p, Reduction.of(node(xs, "xs"), init, op)).scalar();
  }

  /**
   * As {@link #of(Policy, Vec, Object, Op)}, from an {@code init} that need not have reached the
   * host.
   */
  public static <T> Scalar<T> of(Policy p, Vec<T> xs, Scalar<T> init, Op<T> op) {
    return run(p, Reduction.from(node(xs, "xs"), node(init, "init"), op)).scalar();
  }

  /** As {@link #of}, stored to a vector of one element. */
  public static <T> Pending into(Policy p, Vec<T> xs, T init, Op<T> op, MutableVec<T> out) {
    return run(p, Reduction.into(node(xs, "xs"), init, op, target(out))).pending();
  }

  /** For each segment, {@link #of} its items. An empty segment gives {@code init}. */
  public static <T> MutableVec<T> segmented(
      Policy p, Vec<T> xs, Segments segments, T init, Op<T> op) {
    return run(p, SegmentedReduction.of(node(xs, "xs"), Segments.of(segments), init, op)).vector();
  }

  /** As {@link #segmented}, stored to a vector with an element for each segment. */
  public static <T> Pending segmentedInto(
      Policy p, Vec<T> xs, Segments segments, T init, Op<T> op, MutableVec<T> out) {
    Call call = SegmentedReduction.of(node(xs, "xs"), Segments.of(segments), init, op);
    return run(p, call.into(target(out))).pending();
  }

  /**
   * Combines every {@code width} neighbours: result {@code i} comes from items {@code i} to {@code
   * i + width - 1} alone. Fewer items than that give no result. Its time does not grow with the
   * width.
   */
  public static <T> MutableVec<T> windows(Policy p, Vec<T> xs, long width, Op<T> op) {
    return run(p, Windows.of(node(xs, "xs"), width, op)).vector();
  }

  /**
   * The first key of each run of equal neighbours, and the run's values combined. A key may come
   * again in a later run: {@link #grouped} gives each once.
   */
  public static <K, V> Pairs<K, V> byRuns(Policy p, Vec<K> keys, Vec<V> values, Op<V> op) {
    return byRuns(p, keys, values, Order.ascending(), op);
  }

  /**
   * As {@link #byRuns(Policy, Vec, Vec, Op)}, where keys are equal if neither comes first in an
   * order.
   */
  public static <K, V> Pairs<K, V> byRuns(
      Policy p, Vec<K> keys, Vec<V> values, Order<K> order, Op<V> op) {
    return run(p, Runs.totals(View.pairs(keys, values), Order.of(order), op)).pairs();
  }

  /**
   * Each distinct key once, ascending, and its values combined. The keys need not be sorted. It has
   * the bits of {@link #byRuns} after a stable sort by key, and may wait for a length.
   */
  public static <K, V> Pairs<K, V> grouped(Policy p, Vec<K> keys, Vec<V> values, Op<V> op) {
    return grouped(p, keys, values, Order.ascending(), op);
  }

  /**
   * As {@link #grouped(Policy, Vec, Vec, Op)}, for the keys that an order finds equal, and in that
   * order. The first of them stands for all.
   */
  public static <K, V> Pairs<K, V> grouped(
      Policy p, Vec<K> keys, Vec<V> values, Order<K> order, Op<V> op) {
    return run(p, new GroupedReduction(Order.of(order), op).on(View.pairs(keys, values))).pairs();
  }
}
