package dev.upsweep.internal.ops;

import dev.upsweep.Op;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.memory.Job;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import java.util.List;

/** Reduces every window of operands. */
public record Windows(long width, Op<?> op) implements Primitive {
  public static Call of(Node xs, long width, Op<?> op) {
    if (width <= 0) {
      throw new IllegalArgumentException("a window's width must be positive: " + width);
    }
    // Any width past the items gives no window, and this one overflows nothing.
    long effective = Math.min(width - 1, xs.extent().bound()) + 1;
    return new Windows(effective, op).on(Operators.operands(xs, op));
  }

  @Override
  public Results run(Composition steps, Call call) {
    Node items = call.item(0);
    if (width == 1) {
      Operators.check(op, items.type());
      return steps.run(Evaluation.of(items));
    }
    // Items that are too few for a window are computed, in case one fails, and then count as none.
    boolean mayBeFew = items.extent().count() != null || items.extent().bound() < width;
    if (mayBeFew && !(items.form() instanceof Node.Stored)) {
      items = steps.one(Evaluation.of(items));
    }
    long least = width;
    CommandBuilder in = steps.command();
    Operator operator = Operators.bind(in, op, items.type());
    Span span = in.span(items.extent().map(n -> n < least ? 0 : n));
    Span windows = in.span(items.extent().map(n -> Math.max(n - least + 1, 0)));
    Program program = in.read(span, items);
    Node out = in.create(items.type(), windows);
    Job job =
        in.submit(new Command.Windows(program, span.length(), width, operator, Node.columns(out)));
    return new Results(List.of(out), job);
  }
}
