package dev.upsweep.internal;

import dev.upsweep.Fn;
import dev.upsweep.MutableVec;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Program;
import java.util.List;

/** The calls of {@code Warp} that move items or flags between lanes. */
public final class Warps {
  private static final int MAX_WIDTH = Long.SIZE;

  private Warps() {}

  /** The width of a logical warp, if it is one. */
  public static int width(int width) {
    if (width < 1 || width > MAX_WIDTH || Integer.bitCount(width) != 1) {
      throw new IllegalArgumentException(
          "a warp's width must be a power of two from 1 to 64, not " + width);
    }
    return width;
  }

  /** Each lane takes the item of the lane that {@code source} gives, if its warp has that lane. */
  public static <T> MutableVec<T> shuffle(
      StreamPolicy policy, Node xs, int width, Fn<Integer, Integer> source) {
    int lanes = width(width);
    Node own = Node.indices(xs.extent()).map((Long i) -> i.intValue() & (lanes - 1));
    return from(policy, xs, lanes, own.map(source));
  }

  /** The inputs are the items, and each one's source lane. */
  public static <T> MutableVec<T> shuffle(StreamPolicy policy, List<Node> inputs, int width) {
    int lanes = width(width);
    Node sources = Reorderings.integers(inputs.get(1), "lanes");
    return from(
        policy, inputs.get(0), lanes, sources.map((Long lane) -> lane.intValue() & (lanes - 1)));
  }

  private static <T> MutableVec<T> from(StreamPolicy policy, Node xs, int width, Node lanes) {
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(xs.extent());
      Program items = call.read(span, FiniteCheck.operands(policy, xs));
      Program sources = call.read(span, FiniteCheck.operands(policy, lanes));
      Node out = call.create(xs.type(), span);
      call.submit(new Command.Shuffle(items, sources, span.length(), width, Call.columns(out)));
      return policy.publish(call.keep(out));
    }
  }

  public static MutableVec<Long> ballot(StreamPolicy policy, Node flags, int width) {
    return vote(policy, flags, width, /* unanimous= */ false, Node.I64);
  }

  /** Whether some of each warp's flags are true, or all of them. */
  public static MutableVec<Boolean> vote(
      StreamPolicy policy, Node flags, int width, boolean unanimous) {
    return vote(policy, flags, width, unanimous, Node.BOOL);
  }

  private static <T> MutableVec<T> vote(
      StreamPolicy policy, Node flags, int width, boolean unanimous, ElementType type) {
    Extent warps = flags.extent().strided(width(width));
    try (Call call = new Call(policy)) {
      Call.Span span = call.span(flags.extent());
      Program program = call.read(span, FiniteCheck.operands(policy, flags));
      Node out = call.create(type, call.span(warps));
      call.submit(
          new Command.Ballot(program, span.length(), width, unanimous, Call.columns(out).get(0)));
      return policy.publish(call.keep(out));
    }
  }
}
