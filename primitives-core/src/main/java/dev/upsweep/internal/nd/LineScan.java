package dev.upsweep.internal.nd;

import dev.upsweep.Op;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.memory.Job;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import java.util.List;

/**
 * A step that scans each of its items' {@link Lines}, which are not empty. With an {@code init},
 * which is its table, it is exclusive.
 */
record LineScan(long outer, long length, long inner, Op<?> op) implements Primitive {
  @Override
  public Results run(Composition steps, Call call) {
    Node items = call.item(0);
    Lines lines = new Lines(items, outer, length, inner);
    if (HostLines.suit(steps, call, lines)) {
      return Results.of(HostLines.scanned(steps, lines, call.table(), op));
    }
    CommandBuilder in = steps.command();
    Operator operator = Operators.bind(in, op, items.type());
    Span span = in.span(items.extent());
    Program program = in.read(span, items);
    Program init = in.readOne(call.table());
    Node out = in.create(items.type(), span);
    Job job =
        in.submit(
            new Command.LineScan(program, outer, length, inner, operator, init, Node.columns(out)));
    return new Results(List.of(out), job);
  }
}
