package dev.upsweep.internal;

import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Op;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Result;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Copies, fills and scatters on a tape. What overwrites an element takes its gradient away. */
public final class TapedWrites {
  private TapedWrites() {}

  static <T> MutableVec<T> copyOf(Policy p, Vec<T> source) {
    Node items = View.node(source, "source");
    TapedCall call = new TapedCall(p, items);
    return call.gives(call.plain().copyOf(source), (back, g) -> back.push(items, g));
  }

  public static <T> NdArray<T> copyOf(Policy p, Grid<T> source) {
    Node items = source.items();
    TapedCall call = new TapedCall(p, items);
    NdArray<T> copy = GridCopies.copyOf(call.plain(), source);
    call.gives(copy.flat(), (back, g) -> back.push(items, g));
    return copy;
  }

  /** A call that stores the items of a view to {@code out}. */
  public static Pending copy(
      Policy p, Vec<?> source, MutableVec<?> out, Function<Policy, Pending> run) {
    Node target = MemoryView.target(out);
    Node items = View.source(source, target);
    return overwrite(new TapedCall(p, List.of(items), List.of(target)), items, target, run);
  }

  /** An {@code Into} form, as its other form and a copy. */
  public static <T, V extends Vec<T> & Result> Pending into(
      Policy p, MutableVec<T> out, Supplier<V> call) {
    MemoryView.target(out);
    try (V result = call.get()) {
      // A Scalar would be broadcast.
      return Transform.copy(p, result.stride(1), out);
    }
  }

  public static Pending fill(Policy p, MutableVec<?> out, Function<Policy, Pending> run) {
    Node target = MemoryView.target(out);
    Node constant = Node.indices(target.extent());
    return overwrite(new TapedCall(p, List.of(constant), List.of(target)), constant, target, run);
  }

  private static Pending overwrite(
      TapedCall call, Node items, Node target, Function<Policy, Pending> run) {
    return overwrite(call, items, Positions.all(target.extent()), target, run);
  }

  /** A call that stores a view's items at some positions to {@code target}, in their order. */
  static Pending overwrite(
      TapedCall call, Node items, Positions from, Node target, Function<Policy, Pending> run) {
    if (!call.isRecorded()) {
      return run.apply(call.plain());
    } else if (target.isPlaced()) {
      Node memory = PlacedStores.memory(target);
      return place(
          call, items, from, target.inputs().get(1), target.hasDistinctElements(), memory, run);
    }
    Pending done = run.apply(call.plain());
    call.wrote(back -> back.push(items, from, back.take(target)));
    return done;
  }

  /** Of the items for one position, the last stays, and so has the gradient. */
  private static Pending place(
      TapedCall call,
      Node items,
      Positions from,
      Node positions,
      boolean distinct,
      Node memory,
      Function<Policy, Pending> run) {
    Node staying = distinct ? null : lastOfEach(call.keeping(), positions, memory);
    Node kept = call.kept(staying == null ? positions : positions.at(staying));
    Positions read = staying == null ? from : from.only(staying);
    Pending done = run.apply(call.plain());
    call.wrote(
        back -> back.push(items, read, back.take(memory.placed(kept, /* distinct= */ true))));
    return done;
  }

  private static Node lastOfEach(StreamPolicy policy, Node positions, Node memory) {
    try (Composition steps = new Composition(policy)) {
      Node indices = Node.indices(positions.extent());
      Node last = steps.zeroed(Node.I64, memory.extent().bound());
      Scatters.set(policy, List.of(indices, positions), last);
      Node stays = last.at(positions).zip(indices, (Long a, Long b) -> a.equals(b));
      return Selections.select(policy, List.of(indices, stays)).node();
    }
  }

  /** The inputs are the items, their indices, and perhaps a mask. */
  public static Pending set(Policy p, List<Node> inputs, Node out) {
    Node items = inputs.get(0);
    TapedCall call = new TapedCall(p, List.of(items), List.of(out));
    Function<Policy, Pending> run =
        on ->
            Scatters.set(
                StreamPolicy.of(on), FiniteCheck.scattered(call.plain(), inputs, out), out);
    if (!call.isRecorded()) {
      return run.apply(call.plain());
    }
    Spread spread = Spread.of(call, inputs, out);
    return place(call, items, spread.from(), spread.to(), false, spread.memory(), run);
  }

  public static Pending combine(
      Policy p, List<Node> inputs, Op<?> op, Node out, Function<StreamPolicy, Pending> run) {
    Node items = inputs.get(0);
    TapedCall call = new TapedCall(p, List.of(items), List.of(out));
    call.requireSum(op);
    if (!call.isRecorded()) {
      return run.apply(call.plain());
    }
    Spread spread = Spread.of(call, inputs, out);
    Node to = call.kept(spread.to());
    Pending done = run.apply(call.plain());
    boolean overlaps = call.trace().reads(out);
    call.wrote(
        back -> {
          Gradient gradient = back.memory().of(spread.memory()).map(leaf -> leaf.at(to));
          back.push(
              items, spread.from(), overlaps ? gradient.map(back.steps()::evaluated) : gradient);
        });
    return done;
  }

  /** Which items a scatter moves, and to which elements of a stored node. */
  private record Spread(Positions from, Node to, Node memory) {
    static Spread of(TapedCall call, List<Node> inputs, Node out) {
      Node to =
          out.isPlaced()
              ? PlacedStores.redirected(inputs, out).get(1)
              : Reorderings.checked(inputs.get(1), out);
      Node memory = out.isPlaced() ? PlacedStores.memory(out) : out;
      if (inputs.size() == 2) {
        return new Spread(Positions.all(to.extent()), to, memory);
      }
      Node unmasked =
          Selections.select(call.keeping(), List.of(Node.indices(to.extent()), inputs.get(2)))
              .node();
      return new Spread(Positions.at(unmasked, /* distinct= */ true), to.at(unmasked), memory);
    }
  }
}
