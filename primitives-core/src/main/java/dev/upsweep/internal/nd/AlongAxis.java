package dev.upsweep.internal.nd;

import static java.util.Objects.requireNonNull;

import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.Extremum;
import dev.upsweep.internal.ops.PrefixScan;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.ops.SegmentedReduction;
import dev.upsweep.internal.ops.SegmentedScan;
import dev.upsweep.internal.ops.SegmentedSort;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.rank.TopK;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code Along}. Lines that lie along memory are segments, where that keeps their
 * trees. Others go through {@link LineFold}, or are transposed first. A result is in row-major
 * order.
 */
public sealed interface AlongAxis extends Primitive {
  ShapedArray<?> xs();

  /** That of the result. */
  default long[] shape() {
    return xs().shape();
  }

  default Call call() {
    return on(xs().items());
  }

  static AlongAxis sum(ShapedArray<?> xs, int axis) {
    ElementType type = xs.data().open().type().widened();
    // Unlike 0.0, -0.0 leaves the bits of every sum as they are.
    double zero = xs.extent(axis) == 0 ? 0.0 : -0.0;
    long[] bits = {type.primitive("sum").convert(Storage.F64, Double.doubleToRawLongBits(zero))};
    return new Reducing(xs, axis, Node.constant(type, bits, Extent.ONE), Ops.sum());
  }

  static AlongAxis extremum(ShapedArray<?> xs, int axis, Op<?> op) {
    requireItems(xs, axis);
    return new Reducing(xs, axis, null, op);
  }

  static AlongAxis position(ShapedArray<?> xs, int axis, boolean greatest) {
    requireItems(xs, axis);
    return new Locating(xs, axis, new Extremum(greatest));
  }

  private static void requireItems(ShapedArray<?> xs, int axis) {
    if (xs.extent(axis) == 0) {
      throw new NoSuchElementException(
          "axis %d is empty, so its lines have no least or greatest item".formatted(axis));
    }
  }

  static <T> AlongAxis reduce(ShapedArray<T> xs, int axis, T init, Op<T> op) {
    Node start = Operators.startIfAny(requireNonNull(init, "init"), operandType(xs, op));
    return new Reducing(xs, axis, start, op);
  }

  /** With an {@code init} it is exclusive. */
  static <T> AlongAxis scan(ShapedArray<T> xs, int axis, @Nullable T init, Op<T> op) {
    return new Scanning(xs, axis, Operators.startIfAny(init, operandType(xs, op)), op);
  }

  /**
   * With no {@code init}, a line's first item serves, so counting that twice must change nothing.
   */
  record Reducing(ShapedArray<?> xs, int axis, @Nullable Node init, Op<?> op) implements AlongAxis {
    @Override
    public long[] shape() {
      return without(xs, axis);
    }

    @Override
    public Results run(Composition steps, Call call) {
      operandType(xs, op);
      return oneForEachLine(steps, xs, axis, lines -> totals(steps, lines, init, op));
    }
  }

  /** The position of each line's first least or greatest item. */
  record Locating(ShapedArray<?> xs, int axis, Extremum extremum) implements AlongAxis {
    @Override
    public long[] shape() {
      return without(xs, axis);
    }

    @Override
    public Results run(Composition steps, Call call) {
      return oneForEachLine(
          steps,
          xs,
          axis,
          lines -> {
            Extremum.Contest contest = extremum.contest(lines.items());
            Lines entries = lines.with(contest.entries(), lines.length());
            Node winners = totals(steps, entries, null, contest.op());
            return steps.evaluated(lines.rows(Extremum.INDEX.of(winners)));
          });
    }
  }

  /** A scan of each line. */
  record Scanning(ShapedArray<?> xs, int axis, @Nullable Node init, Op<?> op) implements AlongAxis {
    @Override
    public Results run(Composition steps, Call call) {
      ElementType type = operandType(xs, op);
      long length = xs.extent(axis);
      Node items = Operators.operands(NdCopy.readable(steps, xs), op);
      Lines lines = Lines.of(items, xs.shape(), axis);
      // Segments are bracketed over the whole vector, which these cases cannot tell from a line.
      boolean exact = BuiltIn.of(op) != null && !type.leaves().get(0).kind().isFloating();
      boolean onHost = HostLines.suit(steps, call, lines);
      boolean aligned = !onHost && init == null && Long.bitCount(length) == 1;
      if (xs.isEmpty() || lines.count() == 1) {
        return steps.run(new PrefixScan(op).on(items).withTable(init));
      } else if (length == 1 && init == null) {
        return steps.run(Evaluation.of(items));
      } else if (lines.inner() == 1 && (exact || aligned)) {
        return steps.run(
            new SegmentedScan(Segmentation.ofLength(length), op).on(items).withTable(init));
      }
      // A host skips a line's last item, whose gathered index must still be checked.
      boolean mayFail =
          steps.device().isHost() && init != null && !xs.items().hasDistinctElements();
      Lines checked = mayFail ? lines.with(steps.evaluated(items), length) : lines;
      return steps.run(LineFold.of(checked, /* scans= */ true, init, op));
    }
  }

  /** A sort of each line. */
  record Ranking(ShapedArray<?> xs, int axis, Ordering order) implements AlongAxis {
    /** The axes, with the sorted one last. */
    public int[] lineOrder() {
      return withLast(xs, axis);
    }

    @Override
    public Results run(Composition steps, Call call) {
      long length = xs.extent(axis);
      ShapedArray<?> lines = xs.permute(lineOrder());
      Primitive sort =
          xs.isEmpty() || xs.size() == length
              ? new Sorting(order, /* keepsKeys= */ true)
              : new SegmentedSort(Segmentation.ofLength(length), order);
      Node sorted = steps.one(sort.on(NdCopy.readable(steps, lines)));
      return restored(steps, sorted, lines.shape(), Layouts.inverse(lineOrder()));
    }
  }

  /** The top k of each line, and their positions. */
  record Best(ShapedArray<?> xs, int axis, long k, Ordering order) implements AlongAxis {
    public Best {
      xs.layout().requireAxis(axis);
      Extent.notNegative(k, "k");
    }

    @Override
    public long[] shape() {
      long[] shape = xs.shape();
      shape[axis] = Math.min(k, shape[axis]);
      return shape;
    }

    @Override
    public Results run(Composition steps, Call call) {
      long length = Math.max(xs.extent(axis), 1);
      int[] axes = withLast(xs, axis);
      Segmentation lines = xs.size() <= length ? null : Segmentation.ofLength(length);
      Results top =
          steps.run(new TopK(k, order, lines).on(NdCopy.readable(steps, xs.permute(axes))));
      long[] shape = Arrays.stream(axes).mapToLong(n -> shape()[n]).toArray();
      Extent all = Extent.of(Layouts.size(shape));
      Node positions = top.get(1).within(all).map((Long i) -> i % length);
      return Results.of(
          Stream.of(top.get(0).within(all), positions)
              .map(view -> restored(steps, steps.evaluated(view), shape, Layouts.inverse(axes)))
              .map(restored -> restored.get(0))
              .toList());
    }
  }

  private static int[] withLast(ShapedArray<?> xs, int axis) {
    IntStream others = IntStream.range(0, xs.rank()).filter(n -> n != axis);
    return IntStream.concat(others, IntStream.of(axis)).toArray();
  }

  /** The shape of a reduction. */
  private static long[] without(ShapedArray<?> xs, int axis) {
    IntStream others = IntStream.range(0, xs.rank()).filter(n -> n != axis);
    return xs.rank() == 1 ? new long[] {1} : others.mapToLong(xs::extent).toArray();
  }

  /** Lets a step make a temporary with an item for each line, reading in the order of memory. */
  private static Results oneForEachLine(
      Composition steps, ShapedArray<?> xs, int axis, Function<Lines, Node> step) {
    xs.layout().requireAxis(axis);
    int[] order = Layouts.memoryOrder(xs.layout());
    int[] back = Layouts.inverse(order);
    ShapedArray<?> inOrder = xs.permute(order);
    Node results = step.apply(Lines.of(inOrder.items(), inOrder.shape(), back[axis]));
    long[] reduced = inOrder.shape();
    reduced[back[axis]] = 1;
    return restored(steps, results, reduced, back);
  }

  private static Node totals(Composition steps, Lines given, @Nullable Node init, Op<?> op) {
    Node items = Operators.operands(given.items(), op);
    Lines lines = given.with(items, given.length());
    long length = lines.length();
    // On a GPU, the shortest segments cost more than their items do, unless they are logical warps.
    boolean areSegments =
        steps.device().isHost()
            || length > ShortLines.MAX_ROWS
            || (length > 1 && Long.bitCount(length) == 1);
    if (lines.size() > 0 && !(lines.inner() == 1 && areSegments)) {
      return steps.one(LineFold.of(lines, /* scans= */ false, init, op));
    }
    Node inits = init == null ? items.at(lines.firsts()) : init.broadcast(Extent.of(lines.count()));
    if (lines.size() == 0) {
      return steps.evaluated(inits);
    }
    Boundaries each = Segmentation.ofLength(length).boundaries(steps, items.extent());
    return steps.one(SegmentedReduction.within(each, items, inits, op));
  }

  /** The type that an operator works in, which is refused before any step runs. */
  private static ElementType operandType(ShapedArray<?> xs, Op<?> op) {
    ElementType type = Operators.operands(xs.data().open(), op).type();
    Operators.check(op, type);
    return type;
  }

  /** A temporary of some shape, with its axes put back in order. */
  private static Results restored(Composition steps, Node temporary, long[] shape, int[] back) {
    ShapedArray<?> array = ShapedArray.over(temporary, shape).permute(back);
    return array.items().isContiguous() ? Results.of(temporary) : steps.run(NdCopy.of(array));
  }
}
