package dev.upsweep;

import static java.util.Objects.requireNonNull;

import dev.upsweep.internal.Bisections;
import dev.upsweep.internal.FiniteCheck;
import dev.upsweep.internal.Searches;
import dev.upsweep.internal.StreamPolicy;
import dev.upsweep.internal.View;

/**
 * Finds positions. The bounds are binary searches of a sorted vector, one for each needle; if it is
 * not sorted, they are still between 0 and its size.
 */
public final class Search {
  private Search() {}

  /** For each needle, how many items come before it in the order. */
  public static <T> MutableVec<Long> lowerBound(
      Policy p, Vec<T> sorted, Vec<T> needles, Order<T> order) {
    return bounds(p, sorted, needles, order, /* upper= */ false);
  }

  /** For each needle, how many items come before it or equal it. */
  public static <T> MutableVec<Long> upperBound(
      Policy p, Vec<T> sorted, Vec<T> needles, Order<T> order) {
    return bounds(p, sorted, needles, order, /* upper= */ true);
  }

  /**
   * One search, for use inside a lambda that captures the vector: the first index from {@code from}
   * up to {@code to} whose item does not come before the needle in {@link Order#ascending}, or
   * {@code to}. Only that range need be sorted. On the host it reads an item at each step.
   */
  public static <T extends Number> long lowerBound(Vec<T> sorted, long from, long to, T needle) {
    return Bisections.ascending(requireNonNull(sorted, "sorted"), from, to, needle);
  }

  /** As {@link #lowerBound(Vec, long, long, Number)}, for any items, in a comparator's order. */
  public static <T> long lowerBound(Vec<T> sorted, long from, long to, T needle, Cmp<T> order) {
    return Bisections.lowerBound(
        requireNonNull(sorted, "sorted"), from, to, needle, requireNonNull(order, "order"));
  }

  /** The index of the first true flag, or -1. It computes every flag. */
  public static Scalar<Long> first(Policy p, Vec<Boolean> flags) {
    return Searches.first(StreamPolicy.untaped(p), View.flags(flags, "flags"));
  }

  /** The first index at which two vectors of one length differ in the natural order, or -1. */
  public static <T> Scalar<Long> mismatch(Policy p, Vec<T> a, Vec<T> b) {
    return Searches.mismatch(
        StreamPolicy.untaped(p), View.aligned(requireNonNull(a, "a"), requireNonNull(b, "b")));
  }

  /** Whether no item comes before its predecessor in the order. */
  public static <T> Scalar<Boolean> isSorted(Policy p, Vec<T> xs, Order<T> order) {
    return Searches.isSorted(StreamPolicy.untaped(p), View.node(xs, "xs"), Order.of(order));
  }

  private static <T> MutableVec<Long> bounds(
      Policy p, Vec<T> sorted, Vec<T> needles, Order<T> order, boolean upper) {
    StreamPolicy policy = StreamPolicy.untaped(p);
    // Like a histogram's edges, the sorted items may end in infinities.
    return Searches.bounds(
        FiniteCheck.off(policy),
        View.node(sorted, "sorted"),
        FiniteCheck.operands(policy, View.node(needles, "needles")),
        Order.of(order),
        upper);
  }
}
