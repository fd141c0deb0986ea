package dev.upsweep;

import static dev.upsweep.internal.policy.BasePolicy.run;
import static dev.upsweep.internal.vec.MemoryView.target;
import static java.util.Objects.requireNonNull;

import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.ops.Scattering;
import dev.upsweep.internal.vec.View;
import java.util.List;

/**
 * Stores items at given indices. An index out of range fails where {@code out} is read, or at the
 * call if that is a Java array, a buffer or a file. Where a mask is false, neither index nor item
 * is read.
 *
 * <p>{@code set} and {@code combine} give the same result on every run, whatever indices repeat.
 * With a mask or a selection, they wait for the number of items. The unordered forms are one pass
 * of stores or atomic updates. They run as the ordered ones do for records, and on a GPU where that
 * is faster: for an operator that is not one atomic operation, for millions of stores to few
 * elements, and for millions of indices spread at random over more memory than its cache holds,
 * which they wait for a sample to tell.
 *
 * <pre>{@code
 * try (Scope p = Policy.auto().scope()) {
 *   Vec<Integer> amounts = Vec.of(new int[] {5, 7, 1});
 *   Vec<Integer> accounts = Vec.of(new int[] {2, 0, 2});
 *   MutableVec<Integer> balances = p.allocate(DType.I32, 3);
 *   Scatter.combine(p, amounts, accounts, Ops.sum(), balances);
 *   System.out.println(balances.toList());
 *   Scatter.set(p, amounts, accounts, balances);
 *   System.out.println(balances.toList());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * [7, 0, 6]
 * [7, 0, 1]
 * }</pre>
 */
public final class Scatter {
  private Scatter() {}

  /**
   * Makes {@code out[indices[i]]} into {@code xs[i]}. Of the items for one index, the last stays.
   */
  public static <T> Pending set(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, MutableVec<T> out) {
    return store(p, inputs(xs, indices), out, /* ordered= */ true);
  }

  /** As {@link #set(Policy, Vec, Vec, MutableVec)}, for the items whose mask is true. */
  public static <T> Pending set(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, Vec<Boolean> mask, MutableVec<T> out) {
    return store(p, inputs(xs, indices, mask), out, /* ordered= */ true);
  }

  /** Combines each element of {@code out} with the reduction of its items, in their order. */
  public static <T> Pending combine(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, Op<T> op, MutableVec<T> out) {
    return update(p, inputs(xs, indices), op, out, /* ordered= */ true);
  }

  /** As {@link #combine(Policy, Vec, Vec, Op, MutableVec)}, for the items whose mask is true. */
  public static <T> Pending combine(
      Policy p,
      Vec<T> xs,
      Vec<? extends Number> indices,
      Vec<Boolean> mask,
      Op<T> op,
      MutableVec<T> out) {
    return update(p, inputs(xs, indices, mask), op, out, /* ordered= */ true);
  }

  /** As {@code set}, but of the items for one index any one stays, whole. */
  public static <T> Pending setUnordered(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, MutableVec<T> out) {
    return store(p, inputs(xs, indices), out, /* ordered= */ false);
  }

  /** As {@link #setUnordered(Policy, Vec, Vec, MutableVec)}, for the items whose mask is true. */
  public static <T> Pending setUnordered(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, Vec<Boolean> mask, MutableVec<T> out) {
    return store(p, inputs(xs, indices, mask), out, /* ordered= */ false);
  }

  /**
   * Combines each item into its element of {@code out}, in no promised order, so {@code op} should
   * commute, and float results may differ from run to run by rounding. Items may be combined with
   * each other first. Each update is a store, which narrows to the type of {@code out}.
   */
  public static <T> Pending combineUnordered(
      Policy p, Vec<T> xs, Vec<? extends Number> indices, Op<T> op, MutableVec<T> out) {
    return update(p, inputs(xs, indices), op, out, /* ordered= */ false);
  }

  /**
   * As {@link #combineUnordered(Policy, Vec, Vec, Op, MutableVec)}, for the items whose mask is
   * true.
   */
  public static <T> Pending combineUnordered(
      Policy p,
      Vec<T> xs,
      Vec<? extends Number> indices,
      Vec<Boolean> mask,
      Op<T> op,
      MutableVec<T> out) {
    return update(p, inputs(xs, indices, mask), op, out, /* ordered= */ false);
  }

  private static Pending store(Policy p, List<Node> inputs, MutableVec<?> out, boolean ordered) {
    return run(p, new Scattering(null, ordered).on(inputs).into(target(out))).pending();
  }

  private static Pending update(
      Policy p, List<Node> inputs, Op<?> op, MutableVec<?> out, boolean ordered) {
    Scattering combining = new Scattering(requireNonNull(op, "op"), ordered);
    return run(p, combining.on(inputs).into(target(out))).pending();
  }

  private static List<Node> inputs(Vec<?> xs, Vec<?> indices) {
    return View.aligned(requireNonNull(xs, "xs"), requireNonNull(indices, "indices"));
  }

  private static List<Node> inputs(Vec<?> xs, Vec<?> indices, Vec<Boolean> mask) {
    View.flags(mask, "mask");
    return View.aligned(requireNonNull(xs, "xs"), requireNonNull(indices, "indices"), mask);
  }
}
