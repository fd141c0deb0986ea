package dev.upsweep.internal;

import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Pairs;
import dev.upsweep.Pending;
import dev.upsweep.Vec;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.List;

/**
 * The calls of {@code Scatter}. A stable sort by index brings each element's items together, in
 * their order, so that one thread stores to it.
 */
public final class Scatters {
  /** Of an item that a lambda can store: each takes six of the words that it may capture. */
  private static final int MAX_LEAVES = 28;

  private Scatters() {}

  /** The inputs are the items, their indices, and perhaps a mask. */
  public static Job set(StreamPolicy policy, List<Node> inputs, Node out) {
    if (out.isPlaced()) {
      return set(policy, PlacedStores.redirected(inputs, out), PlacedStores.memory(out));
    }
    Copies.requireStorable(inputs.get(0).type(), out);
    try (Composition steps = new Composition(policy)) {
      Sorted sorted = Sorted.of(steps, inputs.get(0).converted(out.type()), inputs, out);
      if (isWide(out)) {
        return rewrite(steps, sorted.indices(), sorted.items(), out);
      }
      return steps.store(
          out, () -> forEachLast(steps, sorted.indices(), bits(sorted.items()), bits(out)));
    }
  }

  public static <T> Pending combine(StreamPolicy policy, List<Node> inputs, Op<T> op, Node out) {
    if (out.isPlaced()) {
      return combine(policy, PlacedStores.redirected(inputs, out), op, PlacedStores.memory(out));
    }
    Copies.requireStorable(inputs.get(0).type(), out);
    List<Node> sides = Comparisons.inCommonType(out, inputs.get(0));
    ElementType type = Operators.operands(sides.get(1), op).type();
    Operators.check(op, type);
    try (Composition steps = new Composition(policy)) {
      Sorted sorted = Sorted.of(steps, sides.get(1), inputs, out);
      Node operands = Operators.operands(sorted.items(), op);
      Node old = Operators.operands(sides.get(0), op);
      BuiltIn builtIn = BuiltIn.of(op);
      if (builtIn != null && !type.leaves().get(0).kind().isFloating()) {
        // Nobody can tell an integer's tree, and that of a reduction by runs is the quicker.
        Pairs<?, ?> runs = Runs.totals(policy, List.of(sorted.indices(), operands), op);
        Node touched = steps.temporary(runs.keys());
        Node totals = steps.temporary(runs.values());
        return store(
            steps, touched, Reorderings.gather(old, touched).zip(totals, builtIn.opFor(type)), out);
      }
      Boundaries runs = Segmentation.ofRuns(sorted.indices()).boundaries(steps, operands.extent());
      Node touched = sorted.indices().at(runs.starts());
      Node before = Reorderings.gather(old, touched);
      Destination after =
          SegmentedReductions.reduce(steps, operands, runs, before, op, Destination.fresh());
      return store(steps, touched, steps.temporary(after.node()), out);
    }
  }

  /** For indices that are all different. */
  private static <T> Pending store(Composition steps, Node indices, Node items, Node out) {
    if (isWide(out)) {
      return rewrite(steps, indices, items, out);
    }
    Vec<Long> at = indices.vec();
    Vec<T> values = items.vec();
    MutableVec<T> target = MemoryView.owning(out);
    IndexAction store = i -> target.set(at.get(i), values.get(i));
    return steps.store(out, () -> steps.forEach(indices.extent(), store));
  }

  static boolean isWide(Node out) {
    return out.type().leaves().size() > MAX_LEAVES;
  }

  /** Notes which item is each element's last, and then rewrites all of {@code out}. */
  private static Job rewrite(Composition steps, Node indices, Node items, Node out) {
    Node marks = steps.zeroed(Node.I64, out.extent().bound());
    forEachLast(steps, indices, Node.indices(indices.extent()).map((Long i) -> i + 1), marks);
    Node taken = marks.within(out.extent());
    return steps.copy(
        items.at(taken.map((Long mark) -> mark - 1), taken.map((Long mark) -> mark > 0), out), out);
  }

  /** Stores the last item of each run of equal indices. */
  private static <T> Job forEachLast(Composition steps, Node sorted, Node values, Node out) {
    Vec<Long> indices = sorted.vec();
    Vec<T> items = values.vec();
    MutableVec<T> target = MemoryView.owning(out);
    return steps.forEach(
        sorted.extent(),
        i -> {
          long index = indices.get(i);
          if (i == indices.size() - 1 || indices.get(i + 1) != index) {
            target.set(index, items.get(i));
          }
        });
  }

  /** As integers, since a lambda's {@code get} and {@code set} would not keep every F16 or BOOL. */
  static Node bits(Node xs) {
    if (xs.type() == Node.BOOL) {
      return xs.reinterpreted(ElementType.of(Storage.I8));
    }
    return xs.type() == ElementType.of(Storage.F16)
        ? xs.reinterpreted(ElementType.of(Storage.I16))
        : xs;
  }

  private record Sorted(Node indices, Node items) {
    static Sorted of(Composition steps, Node items, List<Node> inputs, Node out) {
      Node indices = Reorderings.checked(inputs.get(1), out).converted(out.extent().indexType());
      List<Node> pairs = List.of(indices, items);
      if (inputs.size() > 2) {
        Node unmasked = steps.positions(inputs.get(2));
        pairs = pairs.stream().map(node -> node.at(unmasked)).toList();
      }
      Pairs<?, ?> sorted = Sorts.pairs(steps.policy(), pairs, Ordering.ASCENDING);
      return new Sorted(steps.temporary(sorted.keys()), steps.temporary(sorted.values()));
    }
  }
}
