package dev.upsweep.internal;

import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Pred;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The calls of {@code Select} and {@code Partition}. Each takes items and their flags. */
public final class Selections {
  private Selections() {}

  public static List<Node> tested(Node xs, Pred<?> test) {
    return List.of(xs, Node.apply(UserFunction.ofTest(test, xs), List.of(xs)));
  }

  static <T> MemoryView<T> select(StreamPolicy policy, List<Node> flagged) {
    return policy.publish(selectEach(policy, flagged).get(0));
  }

  /**
   * Selects from each node but the last, which is the flags, into memory that no scope owns yet.
   */
  static List<Node> selectEach(StreamPolicy policy, List<Node> flagged) {
    Node flags = flagged.get(flagged.size() - 1);
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(flagged.get(0).extent());
      Program program = call.read(span, flagged);
      Node count = call.create(Node.I64, Call.Span.of(1));
      Handle counted = count.memory().handle();
      Call.Span chosen = new Call.Span(span.bound(), counted);
      List<Node> out = new ArrayList<>(2);
      for (Node xs : flagged.subList(0, flagged.size() - 1)) {
        out.add(room(policy, call, xs.type(), chosen, () -> flags));
      }
      Job job =
          call.submit(
              new Command.Select(
                  program,
                  span.length(),
                  Call.columns(out),
                  capacity(out),
                  Call.columns(count).get(0)));
      counted.allocation().mirror(job);
      out.replaceAll(call::keep);
      return out;
    }
  }

  /** How many items all of these have room for. */
  static long capacity(List<Node> rooms) {
    long least = Long.MAX_VALUE;
    for (Node room : rooms) {
      least = Math.min(least, room.extent().bound());
    }
    return least;
  }

  /** Memory for the whole span or, if that is too much, for as many items as have their flag. */
  static Node room(
      StreamPolicy policy, Call call, ElementType type, Call.Span span, Supplier<Node> flags) {
    try {
      return call.create(type, span);
    } catch (OutOfDeviceMemoryException noRoomForAll) {
      if (policy.context().recorder() != null) {
        throw noRoomForAll;
      }
      return call.create(type, new Call.Span(countNow(policy, call, flags.get()), span.count()));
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

  /** The items and both flags. The second test sees only the items that fail the first. */
  public static <T> List<Node> tested(Node xs, Pred<T> first, Pred<T> second) {
    Node isFirst = tested(xs, first).get(1);
    UserFunction.ofTest(second, xs);
    return List.of(xs, isFirst, xs.zip(isFirst, (T x, Boolean taken) -> !taken && second.test(x)));
  }

  /**
   * Partitions by one flag or two. Gives the items, and then where each flag's part ends, in memory
   * that no scope owns yet.
   */
  static List<Node> parts(StreamPolicy policy, List<Node> flagged) {
    Node xs = flagged.get(0);
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(xs.extent());
      Program program = call.read(span, flagged);
      Node out = call.create(xs.type(), span);
      Node firstEnd = call.create(Node.I64, Call.Span.of(1));
      Column first = Call.columns(firstEnd).get(0);
      if (flagged.size() == 2) {
        Job job =
            call.submit(new Command.Partition(program, span.length(), Call.columns(out), first));
        firstEnd.memory().handle().allocation().mirror(job);
        return List.of(call.keep(out), call.keep(firstEnd));
      }
      Node secondEnd = call.create(Node.I64, Call.Span.of(1));
      Column second = Call.columns(secondEnd).get(0);
      call.submit(new Command.ThreeWay(program, span.length(), Call.columns(out), first, second));
      return List.of(call.keep(out), call.keep(firstEnd), call.keep(secondEnd));
    }
  }
}
