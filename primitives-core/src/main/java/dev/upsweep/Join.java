package dev.upsweep;

import static dev.upsweep.internal.policy.BasePolicy.run;
import static dev.upsweep.internal.vec.View.node;

import dev.upsweep.internal.hash.Joins;

/**
 * Matches the equal keys of two vectors, which need be neither sorted nor distinct. The right side
 * becomes a hash table, so put the shorter one there.
 *
 * <p>Keys are equal as in a sort: all NaNs are equal, -0.0 is not 0.0, and records go component by
 * component, whatever their own {@code equals} says.
 *
 * <p>A join gives indices, by which to {@linkplain Vec#gather(Vec) gather} the other columns.
 *
 * <pre>{@code
 * try (Scope p = Policy.auto().scope()) {
 *   Vec<Integer> sold = Vec.of(new int[] {10, 99, 30, 10});
 *   Vec<Integer> products = Vec.of(new int[] {30, 10, 20});
 *   Vec<Float> prices = Vec.of(new float[] {3.5f, 1.5f, 2.5f});
 *   Matches matches = Join.inner(p, sold, products);
 *   System.out.println(matches.left().toList() + " " + prices.gather(matches.right()).toList());
 *   System.out.println(Join.anti(p, sold, products).toList());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * [0, 2, 3] [1.5, 3.5, 1.5]
 * [1]
 * }</pre>
 */
public final class Join {
  private Join() {}

  /**
   * Every pair of equal keys. It waits to learn whether a right key repeats, and if so for the
   * number of pairs.
   *
   * @throws OutOfDeviceMemoryException if the pairs would not fit, before any is written
   */
  public static <K> Matches inner(Policy p, Vec<K> left, Vec<K> right) {
    return run(p, Joins.pairs(node(left, "left"), node(right, "right"), /* keepsLeft= */ false))
        .matches();
  }

  /** As {@link #inner}, but a left key that matches nothing is paired with -1. */
  public static <K> Matches left(Policy p, Vec<K> left, Vec<K> right) {
    return run(p, Joins.pairs(node(left, "left"), node(right, "right"), /* keepsLeft= */ true))
        .matches();
  }

  /** The ascending indices of the left keys that are among the right ones. */
  public static <K> MutableVec<Long> semi(Policy p, Vec<K> left, Vec<K> right) {
    return run(p, Joins.filter(node(left, "left"), node(right, "right"), /* present= */ true))
        .vector();
  }

  /** The ascending indices of the left keys that are not among the right ones. */
  public static <K> MutableVec<Long> anti(Policy p, Vec<K> left, Vec<K> right) {
    return run(p, Joins.filter(node(left, "left"), node(right, "right"), /* present= */ false))
        .vector();
  }
}
