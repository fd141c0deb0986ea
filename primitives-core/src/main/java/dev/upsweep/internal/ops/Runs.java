package dev.upsweep.internal.ops;

import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls about runs of equal neighbours. */
public final class Runs {
  /** Wider pairs are faster if only the first of each run is read. */
  private static final int MOST_SELECTED_BYTES = 16;

  /**
   * Gives each run's first item of each of its items but the last, and then the total of that one,
   * unless {@code totals} is null. The runs are those of the first.
   */
  private record RunReduction(Ordering order, Op<?> op, @Nullable ElementType totals)
      implements Primitive {

    @Override
    public Results run(Composition steps, Call call) {
      List<Node> firsts = call.items().subList(0, call.items().size() - 1);
      Node values = call.item(firsts.size());
      Node changes = order.changes(firsts.get(0));
      CommandBuilder in = steps.command();
      Operator operator = Operators.bind(in, op, values.type());
      Span span = in.span(changes.extent());
      Program items = in.read(span, List.of(values, changes));
      Program keys = in.read(span, firsts);
      Destination out = new Destination(in, call);
      Span runs = out.counted(span.bound());
      Supplier<Node> heads = () -> Comparisons.orFirst(changes);
      List<Column> keysOut = new ArrayList<>();
      firsts.forEach(first -> keysOut.addAll(out.room(first.type(), runs, heads)));
      List<Column> totalsOut = totals == null ? List.of() : out.room(totals, runs, heads);
      return out.submit(
          new Command.ReduceRuns(
              items,
              keys,
              span.length(),
              operator,
              keysOut,
              totalsOut,
              out.capacity(),
              out.count()));
    }
  }

  private Runs() {}

  public static Call unique(Node xs, Ordering order) {
    Primitive.Derived unique =
        (steps, call) -> steps.run(new Selection().on(call.item(0), order.heads(call.item(0))));
    return unique.on(xs);
  }

  public static Call uniqueByKey(List<Node> pairs, Ordering order) {
    Primitive unique = (steps, call) -> steps.run(firsts(call.item(0), call.item(1), order));
    return unique.on(pairs);
  }

  // A selection reads every value, and a view might fail at one that is dropped.
  private static Call firsts(Node keys, Node values, Ordering order) {
    return values.form() instanceof Node.Stored
            && keys.type().dtype().bytes() + values.type().dtype().bytes() <= MOST_SELECTED_BYTES
        ? new Selection().on(keys, values, order.heads(keys))
        : new RunReduction(order, Ops.sum(), null).on(keys, values, ones(keys));
  }

  public static Call lengths(Node xs, Ordering order) {
    return new RunReduction(order, Ops.sum(), Node.I64).on(xs, ones(xs));
  }

  public static Call totals(List<Node> pairs, Op<?> op) {
    return totals(pairs, Ordering.ASCENDING, op);
  }

  public static Call totals(List<Node> pairs, Ordering order, Op<?> op) {
    Node values = Operators.operands(pairs.get(1), op);
    return new RunReduction(order, op, values.type()).on(pairs.get(0), values);
  }

  /** Gives the keys, their counts, the permutation, and where in that each group starts. */
  public static Call group(Node keys, Ordering order) {
    Primitive grouping =
        (steps, call) -> {
          List<Node> pairs = List.of(call.item(0), Node.indices(keys.extent()));
          Results sorted = steps.run(Sorting.of(pairs, order));
          Node ordered = sorted.get(0);
          Node indices = Node.indices(ordered.extent()).converted(ordered.extent().indexType());
          Results runs =
              steps.run(
                  new RunReduction(order, Ops.sum(), Node.I64).on(ordered, indices, ones(ordered)));
          return Results.of(runs.get(0), runs.get(2), sorted.get(1), runs.get(1));
        };
    return grouping.on(keys);
  }

  /** In the narrowest type that can count them all, since a scan of that is the fastest. */
  private static Node ones(Node xs) {
    Storage type = xs.extent().bound() <= Integer.MAX_VALUE ? Storage.I32 : Storage.I64;
    return Node.constant(ElementType.of(type), new long[] {1}, xs.extent());
  }
}
