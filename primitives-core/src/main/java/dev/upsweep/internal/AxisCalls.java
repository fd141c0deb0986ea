package dev.upsweep.internal;

import dev.upsweep.NdArray;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code Along}. Lines that lie along memory are segments, and the others go through
 * {@link LineTrees}, or are transposed first.
 */
public final class AxisCalls {
  private AxisCalls() {}

  public static <T extends Number> NdArray<T> sum(StreamPolicy policy, Grid<T> xs, int axis) {
    ElementType type = xs.data().open().type().widened();
    // Unlike 0.0, -0.0 leaves the bits of every sum as they are.
    double zero = xs.extent(axis) == 0 ? 0.0 : -0.0;
    long[] bits = {type.primitive("sum").convert(Storage.F64, Double.doubleToRawLongBits(zero))};
    Node init = Node.constant(type, bits, Extent.ONE);
    return reduce(policy, xs, axis, Ops.sum(), lines -> init.broadcast(Extent.of(lines.count())));
  }

  public static <T> NdArray<T> extremum(StreamPolicy policy, Grid<T> xs, int axis, Op<T> op) {
    if (xs.extent(axis) == 0) {
      throw new NoSuchElementException(
          "axis %d is empty, so its lines have no least or greatest item".formatted(axis));
    }
    // A line's first item serves as its init, since counting it twice changes nothing.
    return reduce(policy, xs, axis, op, lines -> lines.items().at(lines.firsts(1, 1)));
  }

  public static <T> NdArray<T> reduce(StreamPolicy policy, Grid<T> xs, int axis, T init, Op<T> op) {
    Node start = Operators.start(init, operandType(xs, op));
    return reduce(policy, xs, axis, op, lines -> start.broadcast(Extent.of(lines.count())));
  }

  private static <T> NdArray<T> reduce(
      StreamPolicy policy, Grid<T> xs, int axis, Op<T> op, Function<Lines, Node> inits) {
    ElementType type = operandType(xs, op);
    xs.layout().requireAxis(axis);
    int[] order = Layouts.memoryOrder(xs.layout());
    int[] back = Layouts.inverse(order);
    Grid<T> inOrder = xs.permute(order);
    Lines lines = Lines.of(Operators.operands(inOrder.items(), op), inOrder.shape(), back[axis]);
    try (Composition steps = new Composition(policy)) {
      Node totals;
      if (xs.isEmpty()) {
        totals = steps.evaluated(inits.apply(lines));
      } else if (lines.inner() == 1) {
        Boundaries boundaries =
            Segmentation.ofLength(lines.length()).boundaries(steps, lines.items().extent());
        totals =
            steps.temporary(
                SegmentedReductions.reduce(
                        steps,
                        lines.items(),
                        boundaries,
                        inits.apply(lines),
                        op,
                        Destination.fresh())
                    .node());
      } else {
        LineTrees trees = new LineTrees(steps, type, op);
        totals = steps.evaluated(trees.combined(inits.apply(lines), trees.reduced(lines)));
      }
      long[] reduced = inOrder.shape();
      reduced[back[axis]] = 1;
      return result(steps, totals, reduced, back, without(xs.shape(), axis));
    }
  }

  /** With an {@code init} it is exclusive. */
  public static <T> NdArray<T> scan(
      StreamPolicy policy, Grid<T> xs, int axis, @Nullable T init, Op<T> op) {
    ElementType type = operandType(xs, op);
    Node start = Operators.startIfAny(init, type);
    long length = xs.extent(axis);
    try (Composition steps = new Composition(policy)) {
      Node items = Operators.operands(GridCopies.readable(steps, xs), op);
      Lines lines = Lines.of(items, xs.shape(), axis);
      // Segments are bracketed over the whole vector, which these cases cannot tell from a line.
      boolean exact = BuiltIn.of(op) != null && !type.leaves().get(0).kind().isFloating();
      boolean aligned = init == null && Long.bitCount(length) == 1;
      Node scanned;
      if (xs.isEmpty() || lines.count() == 1) {
        scanned = steps.temporary(Scans.scan(policy, items, init, op));
      } else if (lines.inner() == 1 && (exact || aligned)) {
        Segmentation segments = Segmentation.ofLength(length);
        scanned =
            steps.temporary(
                SegmentedScans.scan(policy, items, segments, init, op, Destination.fresh()).node());
      } else {
        // The trees may skip a line's last item, whose gathered index must still be checked.
        boolean mayFail = init != null && !xs.items().hasDistinctElements();
        Lines checked = mayFail ? lines.with(steps.evaluated(items), length) : lines;
        scanned =
            steps.evaluated(
                new LineTrees(steps, type, op).prefixes(checked, start, init == null ? 1 : 0));
      }
      return Grid.owning(steps.keep(scanned), Layouts.rowMajor(xs.shape()));
    }
  }

  public static <T> NdArray<T> sort(StreamPolicy policy, Grid<T> xs, int axis, Ordering ordering) {
    long length = xs.extent(axis);
    int[] order =
        IntStream.concat(IntStream.range(0, xs.rank()).filter(n -> n != axis), IntStream.of(axis))
            .toArray();
    Grid<T> lines = xs.permute(order);
    try (Composition steps = new Composition(policy)) {
      Node items = FiniteCheck.operands(policy, GridCopies.readable(steps, lines));
      Node sorted =
          steps.temporary(
              xs.isEmpty() || xs.size() == length
                  ? Sorts.keys(policy, items, ordering)
                  : MergeSorts.keys(policy, items, Segmentation.ofLength(length), ordering));
      return result(steps, sorted, lines.shape(), Layouts.inverse(order), xs.shape());
    }
  }

  /** The type that an operator works in, which is refused before any step runs. */
  private static ElementType operandType(Grid<?> xs, Op<?> op) {
    ElementType type = Operators.operands(xs.data().open(), op).type();
    Operators.check(op, type);
    return type;
  }

  /** A temporary of one shape, with its axes put back in order, as a row-major array of another. */
  private static <T> NdArray<T> result(
      Composition steps, Node temporary, long[] shape, int[] back, long[] resultShape) {
    Grid<T> restored = Grid.<T>over(temporary, shape).permute(back);
    Node rowMajor =
        restored.items().isContiguous() ? temporary : GridCopies.evaluated(steps, restored);
    return Grid.owning(steps.keep(rowMajor), Layouts.rowMajor(resultShape));
  }

  private static long[] without(long[] shape, int axis) {
    return shape.length == 1
        ? new long[] {1}
        : IntStream.range(0, shape.length)
            .filter(n -> n != axis)
            .mapToLong(n -> shape[n])
            .toArray();
  }
}
