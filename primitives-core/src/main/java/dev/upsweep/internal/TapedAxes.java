package dev.upsweep.internal;

import dev.upsweep.Along;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Policy;
import dev.upsweep.Scope;
import dev.upsweep.Segments;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.spi.BuiltIn;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls of {@code Along} on a tape. */
public final class TapedAxes {
  private TapedAxes() {}

  /** A sum, or with no {@code init} a minimum or maximum. */
  public static <T> NdArray<T> reduce(
      Policy p, Grid<T> xs, int axis, Op<T> op, boolean hasInit, Function<Policy, NdArray<T>> run) {
    Node items = xs.items();
    TapedCall call = new TapedCall(p, items);
    if (hasInit) {
      call.requireSum(op);
    }
    NdArray<T> result = run.apply(call.plain());
    if (!call.isRecorded() || xs.isEmpty()) {
      call.gives(result.flat(), (back, g) -> {});
      return result;
    }
    Lines lines = Lines.of(items, xs.shape(), axis);
    long inner = lines.inner();
    Node line =
        lines.places(lines.length()).map((Lines.Place at) -> at.outer() * inner + at.inner());
    if (BuiltIn.of(op) == BuiltIn.SUM) {
      call.gives(result.flat(), (back, g) -> back.push(items, g.map(leaf -> leaf.at(line))));
    } else {
      Node best = View.node(result.flat(), "result").at(line);
      Node candidates =
          items.zip(
              best,
              Node.indices(items.extent()),
              (Number x, Number wanted, Long i) -> x.equals(wanted) ? i : Long.MAX_VALUE);
      try (MutableVec<Long> stored = call.keeping().copyOf(candidates.vec())) {
        NdArray<Long> first = Along.min(call.keeping(), NdArray.of(stored, xs.shape()), axis);
        call.moves(result.flat(), items, first.flat());
      }
    }
    return result;
  }

  /** With an {@code init} it is exclusive. */
  public static <T> NdArray<T> scan(Policy p, Grid<T> xs, int axis, @Nullable T init, Op<T> op) {
    Node items = xs.items();
    TapedCall call = new TapedCall(p, items);
    call.requireSum(op);
    NdArray<T> result = AxisCalls.scan(call.plain(), xs, axis, init, op);
    call.gives(
        result.flat(),
        (back, g) -> {
          Grid<Number> reversed = Grid.<Number>over(g.only(), xs.shape()).reversed(axis);
          Grid<Number> sums =
              (Grid<Number>)
                  AxisCalls.scan(
                      back.steps().policy(), reversed, axis, TapedScans.start(g, init), Ops.sum());
          back.steps().temporary(sums.data());
          back.push(items, Gradient.of(sums.reversed(axis).items()));
        });
    return result;
  }

  public static <T> NdArray<T> sort(Policy p, Grid<T> xs, int axis, Order<T> order) {
    Node items = xs.items();
    TapedCall call = new TapedCall(p, items);
    NdArray<T> result = Along.sort(call.plain(), xs, axis, order);
    if (!call.isRecorded() || xs.isEmpty()) {
      call.gives(result.flat(), (back, g) -> {});
      return result;
    }
    int[] axes =
        IntStream.concat(IntStream.range(0, xs.rank()).filter(n -> n != axis), IntStream.of(axis))
            .toArray();
    Grid<T> lines = xs.permute(axes);
    try (Scope steps = call.keeping().scope()) {
      Vec<Long> indices =
          NdArray.of(steps.copyOf(Vec.range(xs.size())), xs.shape()).permute(axes).flat();
      MutableVec<Long> sorted =
          Sort.pairs(steps, lines.flat(), indices, Segments.ofLength(xs.extent(axis)), order)
              .values();
      Vec<Long> from = NdArray.of(sorted, lines.shape()).permute(Layouts.inverse(axes)).flat();
      call.moves(result.flat(), items, call.keeping().copyOf(from));
    }
    return result;
  }
}
