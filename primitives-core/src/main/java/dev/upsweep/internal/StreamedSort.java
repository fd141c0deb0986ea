package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Pairs;
import dev.upsweep.Pending;
import dev.upsweep.spi.ElementType;
import java.util.List;

/**
 * A stable sort in two passes through the device. The first sorts chunks into {@linkplain
 * SortedRuns runs} on the host. The second takes a bucket of neighbouring items from all the runs,
 * in their order, and sorts that, which on a GPU takes a fraction of the time of its transfers.
 */
public final class StreamedSort extends Streamable {
  /** Fewer runs are better, but the host reads permutations of up to half as many items. */
  private static final long LARGEST_RUN = 1 << 27;

  /** A permutation and 64 bits of its keys, each with a second copy to sort into. */
  private static final int PERMUTATION_BYTES = 24;

  private final Ordering order;
  // For the last of the inputs: Sort.indices keeps no keys.
  private final List<StreamedOutput> outputs;
  private final boolean inPlace;

  private StreamedSort(
      StreamPolicy policy,
      List<Node> inputs,
      Ordering order,
      List<StreamedOutput> outputs,
      boolean inPlace) {
    super(policy, inputs);
    this.order = order;
    this.outputs = outputs;
    this.inPlace = inPlace;
  }

  public static <T> MutableVec<T> keys(StreamPolicy policy, Node input, Ordering order) {
    Node xs = FiniteCheck.operands(policy, input);
    StreamedOutput out = StreamedOutput.fresh(policy, xs.type());
    return new StreamedSort(policy, List.of(xs), order, List.of(out), /* inPlace= */ false)
        .<MutableVec<T>>run(on -> Sorts.keys(on, xs, order), out::result);
  }

  public static <K, V> Pairs<K, V> pairs(StreamPolicy policy, List<Node> inputs, Ordering order) {
    List<Node> pairs = FiniteCheck.operands(policy, inputs);
    StreamedOutput keys = StreamedOutput.fresh(policy, pairs.get(0).type());
    StreamedOutput values = StreamedOutput.fresh(policy, pairs.get(1).type());
    return new StreamedSort(policy, pairs, order, List.of(keys, values), /* inPlace= */ false)
        .<Pairs<K, V>>run(
            on -> Sorts.pairs(on, pairs, order),
            () -> new PairsResult<>(keys.result(), values.result()));
  }

  public static MutableVec<Long> indices(StreamPolicy policy, Node input, Ordering order) {
    Node xs = FiniteCheck.operands(policy, input);
    StreamedOutput out = StreamedOutput.fresh(policy, Node.I64);
    List<Node> pairs = List.of(xs, Node.indices(xs.extent()));
    return new StreamedSort(policy, pairs, order, List.of(out), /* inPlace= */ false)
        .run(on -> Sorts.indices(on, xs, order), out::result);
  }

  public static Pending inPlace(StreamPolicy policy, Node xs, Ordering order) {
    StreamedOutput out = StreamedOutput.into(policy, xs);
    Node items = FiniteCheck.operands(policy, xs);
    return new StreamedSort(policy, List.of(items), order, List.of(out), /* inPlace= */ true)
        .run(
            on -> items == xs ? Sorts.inPlace(on, xs, order) : sortInto(on, items, order, xs),
            out::pending);
  }

  private static Pending sortInto(StreamPolicy policy, Node items, Ordering order, Node out) {
    try (Composition steps = new Composition(FiniteCheck.off(policy))) {
      return steps.copy(steps.temporary(Sorts.keys(steps.policy(), items, order)), out);
    }
  }

  @Override
  void bindFunctions(Call call) {
    ElementType type = inputs.get(0).type();
    Node keys = order.keys(Node.constant(type, new long[type.leaves().size()], Extent.ONE));
    call.readOne(keys);
    order.bind(call, keys.type());
  }

  @Override
  boolean isResident() {
    return inPlace ? !outputs.get(0).isAway() : super.isResident();
  }

  @Override
  boolean storesAtAnyIndex() {
    return !outputs.get(0).isRegular();
  }

  @Override
  int passes() {
    return 2;
  }

  @Override
  long largestChunk() {
    return LARGEST_RUN;
  }

  @Override
  long itemBytes(long uploaded) {
    long moved = inputs.stream().mapToLong(node -> node.type().dtype().bytes()).sum();
    boolean direct =
        order.key() == null
            && order.custom() == null
            && inputs.stream()
                .map(Node::type)
                .allMatch(type -> !type.isRecord() && type.dtype().bytes() >= Integer.BYTES);
    long key = order.key() == null ? 0 : order.keys(inputs.get(0)).type().dtype().bytes();
    long scratch = direct ? moved : 2 * (key + moved) + PERMUTATION_BYTES;
    return Math.max(uploaded, moved) + moved + scratch;
  }

  @Override
  void stream(Chunks chunks, long size, long chunk) {
    SortedRuns.Shape shape = SortedRuns.Shape.of(size, chunk);
    if (!shape.canBeCut()) {
      chunks.forbidRestart();
      throw new OutOfDeviceMemoryException(
          "Cannot stream a sort of %d items with room on %s for chunks of %d: two passes sort about %d. Raise the limit, or close vectors."
              .formatted(size, policy.name(), chunk, SortedRuns.Shape.mostItems(chunk)));
    }
    List<Node> runs = inputs.stream().map(node -> chunks.onHost(node.type(), size)).toList();
    for (StreamedOutput out : outputs) {
      out.open(chunks, size, chunk, examine(inputs, out::overtakes));
    }
    chunks.sweep(
        size,
        shape.runLength(),
        (lane, from, count) -> {
          List<Node> sorted = sort(lane, chunks.window(inputs, from, count).nodes());
          return () -> {
            for (int i = 0; i < runs.size(); i++) {
              Chunks.store(lane, sorted.get(i), runs.get(i), from);
            }
          };
        });
    sortBuckets(chunks, runs, new SortedRuns(runs.get(0), shape, order).buckets(chunks));
    outputs.forEach(out -> out.finish(chunks));
  }

  private void sortBuckets(Chunks chunks, List<Node> runs, List<SortedRuns.Bucket> buckets) {
    boolean finished = false;
    try {
      chunks.each(
          buckets.size(),
          (lane, number) -> {
            SortedRuns.Bucket bucket = buckets.get((int) number);
            List<Node> sorted = sort(lane, runs.stream().map(bucket::of).toList());
            List<Node> kept = sorted.subList(sorted.size() - outputs.size(), sorted.size());
            return chunks.reporting(
                kept.get(0).extent().bound(),
                () -> {
                  for (int i = 0; i < kept.size(); i++) {
                    outputs.get(i).store(lane, kept.get(i), bucket.start());
                  }
                });
          });
      finished = true;
    } finally {
      // The runs hold every item, and equal ones still in their first order.
      if (!finished && outputs.get(0).isTouched()) {
        outputs.get(0).overwrite(runs.get(0));
      }
    }
  }

  private List<Node> sort(StreamPolicy lane, List<Node> items) {
    if (items.size() == 1) {
      return List.of(View.node(Sorts.keys(lane, items.get(0), order), "keys"));
    }
    Pairs<?, ?> pairs = Sorts.pairs(lane, items, order);
    return View.pairs(pairs.keys(), pairs.values());
  }

  @Override
  void fail(Job failure) {
    outputs.forEach(out -> out.fail(inputs.get(0).extent(), failure));
  }
}
