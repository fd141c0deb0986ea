package dev.upsweep.internal.tape;

import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.hash.Joins;
import dev.upsweep.internal.nd.AlongAxis;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.ops.Foreign;
import dev.upsweep.internal.ops.Merging;
import dev.upsweep.internal.ops.MinMax;
import dev.upsweep.internal.ops.Partitioning;
import dev.upsweep.internal.ops.PrefixScan;
import dev.upsweep.internal.ops.RangeCopy;
import dev.upsweep.internal.ops.Reduction;
import dev.upsweep.internal.ops.ScanFrom;
import dev.upsweep.internal.ops.Scattering;
import dev.upsweep.internal.ops.SegmentedReduction;
import dev.upsweep.internal.ops.SegmentedScan;
import dev.upsweep.internal.ops.SegmentedSort;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.ops.Store;
import dev.upsweep.internal.ops.Windows;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Context;
import dev.upsweep.internal.queue.Layer;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Rules;
import dev.upsweep.internal.rank.Nth;
import dev.upsweep.internal.rank.Quantiles;
import dev.upsweep.internal.rank.TopK;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Records the calls that gradients flow through. One with no rule simply runs, unless it would lose
 * a gradient.
 */
public final class TapeLayer implements Layer {
  private final Journal journal;
  private final Rules rules =
      new Rules(this::withoutARule)
          .with(Primitive.Copying.class, rule(TapedWrites::copy))
          .with(Scattering.class, rule(TapedWrites::scatter))
          .with(RangeCopy.class, rule(TapedWrites::copyRanges))
          .with(Action.class, rule(TapedActions::forEach))
          .with(Reduction.class, copyingInto(TapedReductions::reduce))
          .with(Reduction.FromScalar.class, rule(TapedReductions::reduce))
          .with(MinMax.class, rule(TapedReductions::minMax))
          .with(Windows.class, rule(TapedReductions::windows))
          .with(SegmentedReduction.class, copyingInto(TapedReductions::segmented))
          .with(PrefixScan.class, copyingInto(TapedScans::scan))
          .with(ScanFrom.class, rule(TapedScans::scan))
          .with(SegmentedScan.class, copyingInto(TapedScans::scan))
          .with(Selection.class, rule(TapedMoves::select))
          .with(Partitioning.class, rule(TapedMoves::partition))
          .with(TopK.class, rule(TapedMoves::topK))
          .with(Nth.class, rule(TapedMoves::nth))
          .with(Quantiles.class, rule(TapedReductions::quantiles))
          .with(Sorting.class, rule(TapedMoves::sort))
          .with(SegmentedSort.class, rule(TapedMoves::segmentedSort))
          .with(Merging.class, copyingInto(TapedMoves::merge))
          // The table may hold a copy of floats, but only indices come out of it.
          .with(Joins.Indexing.class, (indexing, call, below) -> below.run(call))
          .with(AlongAxis.Reducing.class, rule(TapedAxes::reduce))
          .with(AlongAxis.Scanning.class, rule(TapedAxes::scan))
          .with(AlongAxis.Ranking.class, rule(TapedAxes::sort))
          .with(AlongAxis.Best.class, rule(TapedAxes::topK))
          .with(
              Foreign.class, rule((p, taped) -> taped.reading(taped.call().tables()).unrecorded()));

  public TapeLayer(Journal journal) {
    this.journal = journal;
  }

  @Override
  public Results run(Call call, Context below) {
    return rules.run(call, below);
  }

  private <P extends Primitive> Rules.Rule<P> rule(BiFunction<P, TapedCall, Results> rule) {
    return (primitive, call, below) -> rule.apply(primitive, new TapedCall(journal, call, below));
  }

  /** A rule for a new result, which serves for the caller's vector too, with a copy. */
  private <P extends Primitive> Rules.Rule<P> copyingInto(BiFunction<P, TapedCall, Results> rule) {
    return (primitive, call, below) -> {
      Results results = rule(rule).run(primitive, call.into(null), below);
      if (call.out() == null) {
        return results;
      }
      try (Composition steps = new Composition(below)) {
        return run(Store.of(steps.adopt(results).get(0), call.target()), below);
      }
    };
  }

  private Results withoutARule(Call call, Context below) {
    TapedCall taped = new TapedCall(journal, call, below);
    Node out = call.out();
    if (out != null) {
      return taped
          .reading(out.type().floats().isEmpty() ? List.of() : call.operands())
          .unrecorded();
    }
    // Only its results tell whether it gives floats.
    try (Composition steps = new Composition(below)) {
      Results results = steps.run(call);
      if (results.made().stream().anyMatch(made -> !made.type().floats().isEmpty())) {
        taped.reading(call.operands()).requireUnrecorded();
      }
      return steps.keep(results);
    }
  }
}
