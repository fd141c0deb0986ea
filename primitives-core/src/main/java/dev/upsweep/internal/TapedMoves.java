package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.Pairs;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Segments;
import dev.upsweep.Sort;
import dev.upsweep.Split;
import dev.upsweep.Vec;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Selections and sorts on a tape. Each keeps where its items came from, to send gradients back. */
public final class TapedMoves {
  private TapedMoves() {}

  /** Of items and their flags. */
  public static <T> MutableVec<T> select(Policy p, List<Node> flagged) {
    TapedCall call = new TapedCall(p, flagged.get(0));
    MutableVec<T> result = StreamedSelect.select(call.plain(), flagged);
    return call.isRecorded()
        ? call.moves(result, flagged.get(0), Selections.select(call.keeping(), indices(flagged)))
        : result;
  }

  public static <T> Split<T> partition(Policy p, List<Node> flagged) {
    TapedCall call = new TapedCall(p, flagged.get(0));
    Split<T> result = StreamedPartition.inTwo(call.plain(), flagged);
    if (call.isRecorded()) {
      Split<Long> positions = StreamedPartition.inTwo(call.keeping(), indices(flagged));
      call.moves(result.values(), flagged.get(0), positions.values());
    }
    return result;
  }

  private static List<Node> indices(List<Node> flagged) {
    Extent extent = flagged.get(0).extent();
    return List.of(Node.indices(extent).converted(extent.indexType()), flagged.get(1));
  }

  public static <T> Pairs<T, Long> topK(Policy p, Vec<T> xs, Function<Policy, Pairs<T, Long>> run) {
    Node items = View.node(xs, "xs");
    TapedCall call = new TapedCall(p, items);
    Pairs<T, Long> top = run.apply(call.plain());
    if (call.isRecorded()) {
      call.moves(top.keys(), items, call.keeping().copyOf(top.values()));
    }
    return top;
  }

  public static <T> MutableVec<T> keys(
      Policy p,
      Vec<T> xs,
      @Nullable Segments segments,
      Order<T> order,
      Function<Policy, MutableVec<T>> run) {
    Node items = View.node(xs, "xs");
    TapedCall call = new TapedCall(p, items);
    MutableVec<T> sorted = run.apply(call.plain());
    return call.isRecorded()
        ? call.moves(sorted, items, permutation(call, xs, segments, order))
        : sorted;
  }

  public static <K, V> Pairs<K, V> pairs(
      Policy p,
      List<Node> pairs,
      @Nullable Segments segments,
      Order<K> order,
      Function<Policy, Pairs<K, V>> run) {
    TapedCall call = new TapedCall(p, pairs, List.of());
    Pairs<K, V> sorted = run.apply(call.plain());
    if (call.isRecorded()) {
      Vec<Long> permutation = permutation(call, pairs.get(0).vec(), segments, order);
      for (int side = 0; side < 2; side++) {
        if (call.trace().isActive(pairs.get(side))) {
          call.moves(side == 0 ? sorted.keys() : sorted.values(), pairs.get(side), permutation);
        }
      }
    }
    return sorted;
  }

  public static <T> Pending inPlace(Policy p, MutableVec<T> xs, Order<T> order) {
    Node target = MemoryView.target(xs);
    TapedCall call = new TapedCall(p, List.of(target), List.of(target));
    Positions from =
        call.isRecorded()
            ? Positions.at(View.node(permutation(call, xs, null, order), "permutation"), true)
            : Positions.all(target.extent());
    return TapedWrites.overwrite(call, target, from, target, on -> Sort.inPlace(on, xs, order));
  }

  private static <T> Vec<Long> permutation(
      TapedCall call, Vec<T> xs, @Nullable Segments segments, Order<T> order) {
    if (segments == null) {
      return Sort.indices(call.keeping(), xs, order);
    }
    Vec<Long> indices = Node.indices(View.node(xs, "xs").extent()).vec();
    Pairs<T, Long> sorted = Sort.pairs(call.keeping(), xs, indices, segments, order);
    sorted.keys().close();
    return sorted.values();
  }
}
