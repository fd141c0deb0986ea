package dev.upsweep.internal.nd;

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
import org.jspecify.annotations.Nullable;

/**
 * A step that scans or reduces each of its items' {@link Lines}, which are not empty. Its table, if
 * any, is an {@code init}, which makes a scan exclusive.
 */
record LineFold(long outer, long length, long inner, boolean scans, Op<?> op) implements Primitive {
  static Call of(Lines lines, boolean scans, @Nullable Node init, Op<?> op) {
    return new LineFold(lines.outer(), lines.length(), lines.inner(), scans, op)
        .on(lines.items())
        .withTable(init);
  }

  @Override
  public Results run(Composition steps, Call call) {
    Node items = call.item(0);
    Lines lines = new Lines(items, outer, length, inner);
    boolean onHost = HostLines.suit(steps, call, lines);
    if (scans && onHost) {
      return Results.of(HostLines.scanned(steps, lines, call.table(), op));
    } else if (!scans && (onHost || length <= ShortLines.MAX_ROWS)) {
      Lines left = onHost ? HostLines.shortened(steps, lines, op) : lines;
      return steps.run(Evaluation.of(ShortLines.totals(left, call.table(), op)));
    }
    CommandBuilder in = steps.command();
    Operator operator = Operators.bind(in, op, items.type());
    Span span = in.span(items.extent());
    Program program = in.read(span, items);
    Program init = in.readOne(call.table());
    Node out = in.create(items.type(), scans ? span : Span.of(lines.count()));
    Job job =
        in.submit(
            new Command.LineFold(
                program, outer, length, inner, scans, operator, init, Node.columns(out)));
    return new Results(List.of(out), job);
  }
}
