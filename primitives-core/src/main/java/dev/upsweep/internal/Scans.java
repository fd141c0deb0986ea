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

  /** For a step of another call, which needs the result on the device. It does not stream. */
  static <T> MutableVec<T> scan(StreamPolicy policy, Node xs, @Nullable T init, Op<T> op) {
    Node items = Operators.operands(xs, op);
    return scanOperands(policy, items, Operators.startIfAny(init, items.type()), op);
  }

  public static <T> MutableVec<T> of(StreamPolicy policy, Node xs, @Nullable T init, Op<T> op) {
    Node items = Operators.operands(xs, op);
    return ofAnySize(policy, items, Operators.startIfAny(init, items.type()), op);
  }

  /** From an {@code init} of one item that the host may not have yet. */
  public static <T> MutableVec<T> from(StreamPolicy policy, Node xs, Node init, Op<T> op) {
    List<Node> sides = Comparisons.inCommonType(xs, init);
    Node items = Operators.operands(sides.get(0), op);
    return ofAnySize(policy, items, sides.get(1).converted(items.type()), op);
  }

  private static <T> MutableVec<T> ofAnySize(
      StreamPolicy policy, Node items, @Nullable Node init, Op<T> op) {
    StreamedOutput out = StreamedOutput.fresh(policy, items.type());
    return new StreamedScan(policy, items, init, op, out)
        .<MutableVec<T>>run(on -> scanOperands(on, items, init, op), out::result);
  }

  static <T> MemoryView<T> scanOperands(
      StreamPolicy policy, Node items, @Nullable Node init, Op<T> op) {
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, items.type());
      Call.Span span = call.span(items.extent());
      Program program = call.read(span, FiniteCheck.operands(policy, items));
      Program start = call.readOne(init);
      Node out = call.create(items.type(), span);
      Job job =
          call.submit(new Command.Scan(program, span.length(), operator, start, Call.columns(out)));
      FiniteCheck.results(policy, out, job);
      return policy.publish(call.keep(out));
    }
  }

  public static <T> Pending into(
      StreamPolicy policy, Node xs, @Nullable T init, Op<T> op, Node out) {
    Node items = Operators.operands(xs, op);
    Node start = Operators.startIfAny(init, items.type());
    Copies.requireStorable(items.type(), out);
    Extent extent = items.extent().matching(out.extent());
    StreamedOutput streamed = StreamedOutput.into(policy, out);
    return new StreamedScan(policy, items.within(extent), start, op, streamed)
        .run(on -> scanInto(on, items, extent, start, op, out), streamed::pending);
  }

  private static Pending scanInto(
      StreamPolicy policy, Node items, Extent extent, @Nullable Node start, Op<?> op, Node out) {
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, items.type());
      Call.Span span = call.span(extent);
      Program program = call.read(span, FiniteCheck.operands(policy, items));
      Job job =
          call.submit(
              new Command.Scan(
                  program, span.length(), operator, call.readOne(start), call.write(out, span)));
      return FiniteCheck.results(policy, out, job);
    }
  }
}
