package dev.upsweep;

import static dev.upsweep.internal.policy.BasePolicy.run;
import static dev.upsweep.internal.vec.View.flags;
import static dev.upsweep.internal.vec.View.node;

import dev.upsweep.internal.ops.Runs;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.rank.Nth;
import dev.upsweep.internal.rank.TopK;
import dev.upsweep.internal.vec.View;

/**
 * Keeps some items, in order. The result's length stays on the device, so the next call can use it
 * without a wait.
 *
 * <p>Two names may mislead. {@link #unique} drops only repeats that are neighbours, so sort first
 * for the distinct items. {@link #topK} gives its items as {@code keys()}, and its {@code values()}
 * are their indices.
 *
 * <pre>{@code
 * try (Scope p = Policy.auto().scope()) {
 *   Vec<Integer> xs = Vec.of(new int[] {40, 40, 90, 40, 70});
 *   System.out.println(Select.where(p, xs, x -> x > 50).toList());
 *   System.out.println(Select.unique(p, xs).toList());
 *   System.out.println(Select.unique(p, Sort.keys(p, xs)).toList());
 *   Pairs<Integer, Long> top = Select.topK(p, xs, 2, Order.descending());
 *   System.out.println(top.keys().toList() + " at " + top.values().toList());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * [90, 70]
 * [40, 90, 40, 70]
 * [40, 70, 90]
 * [90, 70] at [2, 4]
 * }</pre>
 */
public final class Select {
  private Select() {}

  /** The items whose flags are true. */
  public static <T> MutableVec<T> flagged(Policy p, Vec<T> xs, Vec<Boolean> flags) {
    return run(p, new Selection().on(View.zipped(xs, flags))).vector();
  }

  /** The items that pass the test. */
  public static <T> MutableVec<T> where(Policy p, Vec<T> xs, Pred<T> keep) {
    return run(p, new Selection().on(Selection.tested(node(xs, "xs"), keep))).vector();
  }

  /** The positions of the true flags. */
  public static MutableVec<Long> indices(Policy p, Vec<Boolean> flags) {
    return run(p, Selection.indices(flags(flags, "flags"))).vector();
  }

  /**
   * The first item of each run of equal neighbours. <b>Repeats that are apart all stay</b>: 1, 1,
   * 2, 1 gives 1, 2, 1. For the distinct items, sort first. Items are equal as in the {@linkplain
   * Order natural order}.
   */
  public static <T> MutableVec<T> unique(Policy p, Vec<T> xs) {
    return unique(p, xs, Order.ascending());
  }

  /**
   * The first item of each run of equal <b>neighbours</b>, where items are equal if neither comes
   * first in an order. It does not sort them.
   */
  public static <T> MutableVec<T> unique(Policy p, Vec<T> xs, Order<T> order) {
    return run(p, Runs.unique(node(xs, "xs"), Order.of(order))).vector();
  }

  /**
   * The first key of each run of equal <b>neighbours</b>, and the value beside it. No other value
   * is read.
   */
  public static <K, V> Pairs<K, V> uniqueByKey(Policy p, Vec<K> keys, Vec<V> values) {
    return uniqueByKey(p, keys, values, Order.ascending());
  }

  /**
   * As {@link #uniqueByKey(Policy, Vec, Vec)}, where neighbours are equal if neither comes first in
   * an order.
   */
  public static <K, V> Pairs<K, V> uniqueByKey(
      Policy p, Vec<K> keys, Vec<V> values, Order<K> order) {
    return run(p, Runs.uniqueByKey(View.pairs(keys, values), Order.of(order))).pairs();
  }

  /** The first item of each run of equal neighbours, and the run's length. */
  public static <T> Pairs<T, Long> runLengths(Policy p, Vec<T> xs) {
    return runLengths(p, xs, Order.ascending());
  }

  /**
   * As {@link #runLengths(Policy, Vec)}, where neighbours are equal if neither comes first in an
   * order.
   */
  public static <T> Pairs<T, Long> runLengths(Policy p, Vec<T> xs, Order<T> order) {
    return run(p, Runs.lengths(node(xs, "xs"), Order.of(order))).pairs();
  }

  /**
   * The first {@code k} items of a stable sort, or all if there are fewer: for the greatest, pass
   * {@link Order#descending}. The items are the result's {@code keys()}. <b>Its {@code values()}
   * are their indices</b> in {@code xs}. Like a sort, it may wait for a length.
   */
  public static <T> Pairs<T, Long> topK(Policy p, Vec<T> xs, long k, Order<T> order) {
    return run(p, new TopK(k, Order.of(order), null).on(node(xs, "xs"))).pairs();
  }

  /**
   * The {@linkplain #topK(Policy, Vec, long, Order) top k} of each segment, one segment after
   * another. A shorter segment gives all that it has. <b>The {@code values()} are indices</b> in
   * {@code xs}, and not in the segment. It may wait for the number of segments.
   */
  public static <T> Pairs<T, Long> topK(
      Policy p, Vec<T> xs, Segments segments, long k, Order<T> order) {
    return run(p, new TopK(k, Order.of(order), Segments.of(segments)).on(node(xs, "xs"))).pairs();
  }

  /**
   * Item {@code n}, counted from 0, of a stable sort, in its Java type. It sorts few of the items,
   * and may wait for their number.
   *
   * @throws IndexOutOfBoundsException if there is no such item; for a selection, perhaps only where
   *     the result is read
   */
  public static <T> Scalar<T> nth(Policy p, Vec<T> xs, long n, Order<T> order) {
    return run(p, Nth.of(node(xs, "xs"), n, Order.of(order))).scalar();
  }
}
