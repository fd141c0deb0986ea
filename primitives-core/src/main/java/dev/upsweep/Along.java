package dev.upsweep;

import static java.util.Objects.requireNonNull;

import dev.upsweep.internal.AxisCalls;
import dev.upsweep.internal.Grid;
import dev.upsweep.internal.StreamPolicy;
import dev.upsweep.internal.TapedAxes;
import dev.upsweep.internal.TapedCall;

/**
 * Reduces, scans and sorts each line of an array along one axis. A line gets the bits that {@link
 * Reduce}, {@link Scan} or {@link Sort} would give it alone, whatever the layout.
 *
 * <p>Results are new row-major arrays. That of a reduction lacks the axis, except that an array of
 * one dimension gives one of a single element.
 */
public final class Along {
  private Along() {}

  /** The sum of each line, which is 0 for an empty one. */
  public static <T extends Number> NdArray<T> sum(Policy p, NdArray<T> xs, int axis) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.reduce(
          p, Grid.of(xs, "xs"), axis, Ops.sum(), /* hasInit= */ false, on -> sum(on, xs, axis));
    }
    return AxisCalls.sum(StreamPolicy.of(p), Grid.of(xs, "xs"), axis);
  }

  /**
   * The least item of each line.
   *
   * @throws java.util.NoSuchElementException if the axis is empty
   */
  public static <T extends Number> NdArray<T> min(Policy p, NdArray<T> xs, int axis) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.reduce(
          p, Grid.of(xs, "xs"), axis, Ops.min(), /* hasInit= */ false, on -> min(on, xs, axis));
    }
    return AxisCalls.extremum(StreamPolicy.of(p), Grid.of(xs, "xs"), axis, Ops.min());
  }

  /** As {@link #min}, for the greatest. */
  public static <T extends Number> NdArray<T> max(Policy p, NdArray<T> xs, int axis) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.reduce(
          p, Grid.of(xs, "xs"), axis, Ops.max(), /* hasInit= */ false, on -> max(on, xs, axis));
    }
    return AxisCalls.extremum(StreamPolicy.of(p), Grid.of(xs, "xs"), axis, Ops.max());
  }

  /** {@link Reduce#of} each line. */
  public static <T> NdArray<T> reduce(Policy p, NdArray<T> xs, int axis, T init, Op<T> op) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.reduce(
          p,
          Grid.of(xs, "xs"),
          axis,
          op,
          /* hasInit= */ true,
          on -> reduce(on, xs, axis, init, op));
    }
    return AxisCalls.reduce(StreamPolicy.of(p), Grid.of(xs, "xs"), axis, init, op);
  }

  /** Makes each item the combination of those of its line up to and including it. */
  public static <T> NdArray<T> inclusiveScan(Policy p, NdArray<T> xs, int axis, Op<T> op) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.scan(p, Grid.of(xs, "xs"), axis, null, op);
    }
    return AxisCalls.scan(StreamPolicy.of(p), Grid.of(xs, "xs"), axis, null, op);
  }

  /** Makes each item the combination of {@code init} and those before it in its line. */
  public static <T> NdArray<T> exclusiveScan(Policy p, NdArray<T> xs, int axis, T init, Op<T> op) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.scan(p, Grid.of(xs, "xs"), axis, requireNonNull(init, "init"), op);
    }
    return AxisCalls.scan(
        StreamPolicy.of(p), Grid.of(xs, "xs"), axis, requireNonNull(init, "init"), op);
  }

  /** Sorts each line, stably. */
  public static <T> NdArray<T> sort(Policy p, NdArray<T> xs, int axis, Order<T> order) {
    if (TapedCall.isOnTape(p)) {
      return TapedAxes.sort(p, Grid.of(xs, "xs"), axis, order);
    }
    return AxisCalls.sort(StreamPolicy.of(p), Grid.of(xs, "xs"), axis, Order.of(order));
  }
}
