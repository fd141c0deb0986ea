package dev.upsweep;

import dev.upsweep.internal.FiniteCheck;
import dev.upsweep.internal.Node;
import dev.upsweep.internal.Rankings;
import dev.upsweep.internal.Runs;
import dev.upsweep.internal.Selections;
import dev.upsweep.internal.StreamPolicy;
import dev.upsweep.internal.Streamable;
import dev.upsweep.internal.StreamedSelect;
import dev.upsweep.internal.TapedCall;
import dev.upsweep.internal.TapedMoves;
import dev.upsweep.internal.View;
import java.util.List;

/**
 * Keeps some items, in order. The result's length stays on the device, so the next call can use it
 * without a wait.
 */
public final class Select {
  private Select() {}

  /** The items whose flags are true. */
  public static <T> MutableVec<T> flagged(Policy p, Vec<T> xs, Vec<Boolean> flags) {
    return select(p, View.zipped(xs, flags));
  }

  /** The items that pass the test. */
  public static <T> MutableVec<T> where(Policy p, Vec<T> xs, Pred<T> keep) {
    return select(p, Selections.tested(View.node(xs, "xs"), keep));
  }

  private static <T> MutableVec<T> select(Policy p, List<Node> flagged) {
    return TapedCall.isOnTape(p)
        ? TapedMoves.select(p, flagged)
        : StreamedSelect.select(StreamPolicy.of(p), flagged);
  }

  /** The positions of the true flags. */
  public static MutableVec<Long> indices(Policy p, Vec<Boolean> flags) {
    Node node = View.flags(flags, "flags");
    return StreamedSelect.select(
        StreamPolicy.untaped(p), List.of(Node.indices(node.extent()), node));
  }

  /** The first item of each run of equal neighbours. Items are equal as in the natural order. */
  public static <T> MutableVec<T> unique(Policy p, Vec<T> xs) {
    StreamPolicy policy = StreamPolicy.of(p);
    return Runs.unique(policy, FiniteCheck.operands(policy, View.node(xs, "xs")));
  }

  /** The first key of each run of equal keys, and the value beside it. No other value is read. */
  public static <K, V> Pairs<K, V> uniqueByKey(Policy p, Vec<K> keys, Vec<V> values) {
    return Streamable.inOnePiece(
        p,
        "Select.uniqueByKey",
        policy -> Runs.uniqueByKey(policy, FiniteCheck.operands(policy, View.pairs(keys, values))));
  }

  /** The first item of each run of equal neighbours, and the run's length. */
  public static <T> Pairs<T, Long> runLengths(Policy p, Vec<T> xs) {
    return Streamable.inOnePiece(
        p,
        "Select.runLengths",
        policy -> Runs.lengths(policy, FiniteCheck.operands(policy, View.node(xs, "xs"))));
  }

  /**
   * The first {@code k} items of a stable sort, or all if there are fewer, and their indices. Like
   * a sort, it may wait for a length.
   */
  public static <T> Pairs<T, Long> topK(Policy p, Vec<T> xs, long k, Order<T> order) {
    if (TapedCall.isOnTape(p)) {
      return TapedMoves.topK(p, xs, on -> topK(on, xs, k, order));
    }
    return Streamable.inOnePiece(
        p,
        "Select.topK",
        policy ->
            Rankings.top(
                policy, FiniteCheck.operands(policy, View.node(xs, "xs")), k, Order.of(order)));
  }

  /** The top {@code k} of each segment, one segment after another. Indices are into {@code xs}. */
  public static <T> Pairs<T, Long> topK(
      Policy p, Vec<T> xs, Segments segments, long k, Order<T> order) {
    if (TapedCall.isOnTape(p)) {
      return TapedMoves.topK(p, xs, on -> topK(on, xs, segments, k, order));
    }
    return Streamable.inOnePiece(
        p,
        "Select.topK",
        policy ->
            Rankings.top(
                policy,
                FiniteCheck.operands(policy, View.node(xs, "xs")),
                Segments.of(segments),
                k,
                Order.of(order)));
  }
}
