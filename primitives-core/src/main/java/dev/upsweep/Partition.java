package dev.upsweep;

import dev.upsweep.internal.FiniteCheck;
import dev.upsweep.internal.Node;
import dev.upsweep.internal.Runs;
import dev.upsweep.internal.Selections;
import dev.upsweep.internal.StreamPolicy;
import dev.upsweep.internal.Streamable;
import dev.upsweep.internal.StreamedPartition;
import dev.upsweep.internal.TapedCall;
import dev.upsweep.internal.TapedMoves;
import dev.upsweep.internal.View;
import java.util.List;

/** Moves some items before the rest. Both sides keep their order. */
public final class Partition {
  private Partition() {}

  /** The items whose flags are true come first. */
  public static <T> Split<T> flagged(Policy p, Vec<T> xs, Vec<Boolean> flags) {
    return inTwo(p, View.zipped(xs, flags));
  }

  /** The items that pass the test come first. */
  public static <T> Split<T> where(Policy p, Vec<T> xs, Pred<T> first) {
    return inTwo(p, Selections.tested(View.node(xs, "xs"), first));
  }

  private static <T> Split<T> inTwo(Policy p, List<Node> flagged) {
    return TapedCall.isOnTape(p)
        ? TapedMoves.partition(p, flagged)
        : StreamedPartition.inTwo(StreamPolicy.of(p), flagged);
  }

  /** The items that pass one test, then those that pass another, and then the rest. */
  public static <T> Thirds<T> threeWay(Policy p, Vec<T> xs, Pred<T> first, Pred<T> second) {
    return StreamedPartition.inThree(
        StreamPolicy.of(p), Selections.tested(View.node(xs, "xs"), first, second));
  }

  /** Groups equal keys, wherever they are. It sorts them, and so waits for a selection's length. */
  public static <K> Groups<K> group(Policy p, Vec<K> keys) {
    return Streamable.inOnePiece(
        p,
        "Partition.group",
        policy -> Runs.group(policy, FiniteCheck.operands(policy, View.node(keys, "keys"))));
  }
}
