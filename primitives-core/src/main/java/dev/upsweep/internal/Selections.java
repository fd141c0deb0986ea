package dev.upsweep.internal;

import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Pred;
import dev.upsweep.Split;
import dev.upsweep.Thirds;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Program;
import java.util.List;

/** The calls of {@code Select} and {@code Partition}. Each takes items and their flags. */
public final class Selections {
  private Selections() {}

  public static List<Node> tested(Node xs, Pred<?> test) {
    return List.of(xs, Node.apply(UserFunction.ofTest(test, xs), List.of(xs)));
  }

  public static <T> MemoryView<T> select(StreamPolicy policy, List<Node> flagged) {
    Node xs = flagged.get(0);
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(xs.extent());
      Program program = call.read(span, flagged);
      Node count = call.create(Node.I64, Call.Span.of(1));
      Handle counted = count.memory().handle();
      Node out =
          room(policy, call, xs.type(), new Call.Span(span.bound(), counted), flagged.get(1));
      Job job =
          call.submit(
              new Command.Select(
                  program,
                  span.length(),
                  Call.columns(out),
                  out.extent().bound(),
                  Call.columns(count).get(0)));
      counted.allocation().mirror(job);
      return policy.publish(call.keep(out));
    }
  }

  /** Memory for the whole span or, if that is too much, for as many items as have their flag. */
  static Node room(StreamPolicy policy, Call call, ElementType type, Call.Span span, Node flags) {
    try {
      return call.create(type, span);
    } catch (OutOfDeviceMemoryException noRoomForAll) {
      if (policy.context().recorder() != null) {
        throw noRoomForAll;
      }
      return call.create(type, new Call.Span(countNow(policy, call, flags), span.count()));
    }
  }

  // A failure here is inherited by the selection, to be raised where that is read.
  private static long countNow(StreamPolicy policy, Call call, Node flags) {
    Node count = call.adopt(Reductions.countOf(policy, flags));
    call.readInPlace(count);
    Job job = count.memory().handle().allocation().writer();
    job.settle();
    return job.hasSucceeded() ? job.marker().result()[0] : 0;
  }

  public static <T> Split<T> partition(StreamPolicy policy, List<Node> flagged) {
    Node xs = flagged.get(0);
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(xs.extent());
      Program program = call.read(span, flagged);
      Node out = call.create(xs.type(), span);
      Node count = call.create(Node.I64, Call.Span.of(1));
      Job job =
          call.submit(
              new Command.Partition(
                  program, span.length(), Call.columns(out), Call.columns(count).get(0)));
      count.memory().handle().allocation().mirror(job);
      return new SplitResult<>(
          policy.publish(call.keep(out)), Reductions.publish(policy, call.keep(count)));
    }
  }

  /** The second test sees only the items that fail the first. */
  public static <T> Thirds<T> threeWay(
      StreamPolicy policy, Node xs, Pred<T> first, Pred<T> second) {
    Node isFirst = tested(xs, first).get(1);
    UserFunction.ofTest(second, xs);
    Node isSecond = xs.zip(isFirst, (T x, Boolean taken) -> !taken && second.test(x));
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(xs.extent());
      Program program = call.read(span, List.of(xs, isFirst, isSecond));
      Node out = call.create(xs.type(), span);
      Node firstEnd = call.create(Node.I64, Call.Span.of(1));
      Node secondEnd = call.create(Node.I64, Call.Span.of(1));
      call.submit(
          new Command.ThreeWay(
              program,
              span.length(),
              Call.columns(out),
              Call.columns(firstEnd).get(0),
              Call.columns(secondEnd).get(0)));
      return new ThirdsResult<>(policy.publish(call.keep(out)), firstEnd, secondEnd);
    }
  }
}
