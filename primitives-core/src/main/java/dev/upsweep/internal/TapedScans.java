package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Policy;
import dev.upsweep.Vec;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prefix sums on a tape. The adjoint of one is the same sum from the other end. */
public final class TapedScans {
  private TapedScans() {}

  /** With an {@code init}, which is an item or a scalar, it is exclusive. */
  public static <T> MutableVec<T> scan(
      Policy p, Vec<T> xs, @Nullable Object init, Op<T> op, Function<Policy, MutableVec<T>> run) {
    List<Node> operands = TapedReductions.operands(xs, init);
    TapedCall call = new TapedCall(p, operands, List.of());
    call.requireSum(op);
    return call.gives(
        run.apply(call.plain()),
        (back, g) -> {
          Composition steps = back.steps();
          Node reversed = Reorderings.reversed(g.only());
          Node sums =
              steps.temporary(Scans.scan(steps.policy(), reversed, start(g, init), Ops.sum()));
          back.push(operands.get(operands.size() - 1), Gradient.of(Reorderings.reversed(sums)));
          if (init != null) {
            back.push(operands.get(0), Positions.repeating(0, g.extent()), g);
          }
        });
  }

  public static <T> MutableVec<T> segmented(
      Policy p,
      Vec<T> xs,
      Segmentation segments,
      @Nullable T init,
      Op<T> op,
      Function<Policy, MutableVec<T>> run) {
    Node items = View.node(xs, "xs");
    TapedCall call = new TapedCall(p, items);
    call.requireSum(op);
    MutableVec<T> result = run.apply(call.plain());
    if (!call.isRecorded()) {
      return result;
    }
    Node numbers = View.node(Expansions.segmentNumbers(call.keeping(), items, segments), "numbers");
    return call.gives(
        result,
        (back, g) -> {
          Destination sums =
              SegmentedScans.scan(
                  back.steps().policy(),
                  Reorderings.reversed(g.only()),
                  Segmentation.ofRuns(Reorderings.reversed(numbers)),
                  start(g, init),
                  Ops.sum(),
                  Destination.fresh());
          back.push(items, Gradient.of(Reorderings.reversed(back.steps().temporary(sums.node()))));
        });
  }

  /** Zero if the scan is exclusive. */
  static @Nullable Number start(Gradient gradient, @Nullable Object init) {
    return init == null ? null : View.zero(gradient.only().<Number>vec());
  }
}
