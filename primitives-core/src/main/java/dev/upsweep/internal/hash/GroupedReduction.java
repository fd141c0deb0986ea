package dev.upsweep.internal.hash;

import dev.upsweep.Op;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.ops.Runs;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import java.util.List;

/**
 * {@code Reduce.grouped}, which sorts unless few keys are distinct. Its items are keys and values.
 */
public record GroupedReduction(Ordering order, Op<?> op) implements Primitive {
  @Override
  public Results run(Composition steps, Call call) {
    Operators.check(op, Operators.operands(call.item(1), op).type());
    List<Node> pairs = call.items();
    if (order.equals(Ordering.ASCENDING)) {
      boolean tallies = FewGroups.mayPay(steps, pairs, op);
      pairs = tallies ? FewGroups.cheapToRead(steps, pairs) : pairs;
      Results found =
          tallies ? FewGroups.reduce(steps, pairs, op) : HashedGroups.reduce(steps, pairs, op);
      if (found != null) {
        return found;
      }
    }
    return steps.run(Runs.totals(steps.run(Sorting.of(pairs, order)).made(), order, op));
  }
}
