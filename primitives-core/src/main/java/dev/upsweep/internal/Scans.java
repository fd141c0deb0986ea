package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Pending;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of {@code Scan}. One with an {@code init} is exclusive. */
public final class Scans {
  private Scans() {}

  public static <T> MutableVec<T> scan(StreamPolicy policy, Node xs, @Nullable T init, Op<T> op) {
    Node items = Operators.operands(xs, op);
    return scanOperands(policy, items, Operators.startIfAny(init, items.type()), op);
  }

  /** From an {@code init} of one item that the host may not have yet. */
  public static <T> MutableVec<T> from(StreamPolicy policy, Node xs, Node init, Op<T> op) {
    List<Node> sides = Comparisons.inCommonType(xs, init);
    Node items = Operators.operands(sides.get(0), op);
    return scanOperands(policy, items, sides.get(1).converted(items.type()), op);
  }

  private static <T> MutableVec<T> scanOperands(
      StreamPolicy policy, Node items, @Nullable Node init, Op<T> op) {
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, items.type());
      Call.Span span = call.span(items.extent());
      Program program = call.read(span, items);
      Program start = call.readOne(init);
      Node out = call.create(items.type(), span);
      call.submit(new Command.Scan(program, span.length(), operator, start, Call.columns(out)));
      return policy.publish(call.keep(out));
    }
  }

  public static <T> Pending into(
      StreamPolicy policy, Node xs, @Nullable T init, Op<T> op, Node out) {
    Node items = Operators.operands(xs, op);
    Node start = Operators.startIfAny(init, items.type());
    Copies.requireStorable(items.type(), out);
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, items.type());
      Call.Span span = call.span(items.extent().matching(out.extent()));
      Program program = call.read(span, items);
      return call.submit(
          new Command.Scan(
              program, span.length(), operator, call.readOne(start), call.write(out, span)));
    }
  }
}
