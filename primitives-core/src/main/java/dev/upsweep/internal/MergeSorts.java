package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.Pending;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sorts that compare items: those with a comparator, and those of segments. */
public final class MergeSorts {
  private static final class OnDevice {
    static final UserFunction DISORDER =
        UserFunction.of(
            (long found) -> {
              if (found != 0) {
                throw new IllegalArgumentException(
                    "the comparator is not a consistent order, so the sort would lose items");
              }
              return found;
            });

    private OnDevice() {}
  }

  private MergeSorts() {}

  /** Without segments, the whole vector is one. */
  public static <T> MutableVec<T> keys(
      StreamPolicy policy, Node xs, @Nullable Segmentation segments, Ordering order) {
    return policy.publish(sort(policy, xs, List.of(xs), segments, order).get(0));
  }

  public static <K, V> PairsResult<K, V> pairs(
      StreamPolicy policy, List<Node> pairs, @Nullable Segmentation segments, Ordering order) {
    List<Node> sorted = sort(policy, pairs.get(0), pairs, segments, order);
    return new PairsResult<>(policy.publish(sorted.get(0)), policy.publish(sorted.get(1)));
  }

  static MutableVec<Long> indices(StreamPolicy policy, Node xs, Ordering order) {
    return policy.publish(sort(policy, xs, List.of(Node.indices(xs.extent())), null, order).get(0));
  }

  static Pending inPlace(StreamPolicy policy, Node xs, Ordering order) {
    try (Composition steps = new Composition(policy)) {
      // Sorted apart, so that a failure leaves a Java array as it was.
      return steps.copy(steps.temporary(keys(policy, xs, null, order)), xs);
    }
  }

  private static List<Node> sort(
      StreamPolicy policy,
      Node xs,
      List<Node> moved,
      @Nullable Segmentation segments,
      Ordering order) {
    try (Composition steps = new Composition(policy)) {
      Extent extent = (segments == null ? xs : segments.fit(xs)).extent();
      List<Node> keyed = order.keyed(xs, moved);
      order.comparator(xs.type());
      Boundaries boundaries = segments == null ? null : segments.boundaries(steps, extent);
      return sort(steps, extent, keyed, moved, boundaries, order);
    }
  }

  /** The moved vectors in the order of the first keyed one, in memory that no scope owns yet. */
  static List<Node> sort(
      Composition steps,
      Extent extent,
      List<Node> keyed,
      List<Node> moved,
      @Nullable Boundaries boundaries,
      Ordering order) {
    try (Call call = new Call(steps.policy())) {
      KeyOrder keyOrder = order.bind(call, keyed.get(0).type());
      Call.Span span = call.span(extent);
      Program items = call.read(span, keyed);
      Offsets offsets =
          boundaries == null
              ? null
              : boundaries.bind(steps, call, call.span(boundaries.segments()), span);
      List<Node> out = moved.stream().map(node -> call.create(node.type(), span)).toList();
      call.submit(
          new Command.MergeSort(
              items,
              span.length(),
              offsets,
              keyOrder,
              call.bind(OnDevice.DISORDER),
              Call.columns(out)));
      return out.stream().map(call::keep).toList();
    }
  }
}
