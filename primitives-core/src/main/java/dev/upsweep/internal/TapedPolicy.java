package dev.upsweep.internal;

import dev.upsweep.NdArray;
import dev.upsweep.Scalar;
import dev.upsweep.Tape;
import dev.upsweep.Vec;
import java.util.List;

/** Every {@link Tape}. */
public final class TapedPolicy extends ScopedPolicy implements Tape {
  private final Journal journal;

  TapedPolicy(Context enclosing, Owner owner, Journal journal) {
    super(enclosing.tapedBy(journal), owner);
    this.journal = journal;
  }

  @Override
  public <V extends Vec<?>> V watch(V vector) {
    context().requireOpen();
    journal.watch(memory(vector));
    return vector;
  }

  @Override
  public <T> NdArray<T> watch(NdArray<T> array) {
    watch(Grid.of(array, "array").data());
    return array;
  }

  @Override
  public void backward(Scalar<? extends Number> loss) {
    Node output = View.node(loss, "loss");
    Gradient.requireFloats(output.type(), "the loss");
    // Reading the loss makes the gradients inherit its failure.
    Node one = output.map((Number value) -> 1.0).converted(Gradient.type(output.type(), 0));
    journal.backward(untaped(this), output, Gradient.of(one));
  }

  @Override
  public <T> void backward(Vec<T> output, Vec<T> seed) {
    View.node(output, "output");
    View.node(seed, "seed");
    List<Node> sides = View.aligned(output, seed);
    Gradient.requireFloats(sides.get(0).type(), "the output");
    Copies.requireStorable(sides.get(1).type(), sides.get(0));
    journal.backward(untaped(this), sides.get(0), Gradient.ofLeaves(sides.get(1)));
  }

  @Override
  public <T> Vec<T> gradient(Vec<T> watched) {
    context().requireOpen();
    Node memory = memory(watched);
    return journal.gradient(memory).asItems(memory.type()).vec();
  }

  @Override
  public <T> NdArray<T> gradient(NdArray<T> watched) {
    Grid<T> array = Grid.of(watched, "watched");
    return Grid.owning(
        (MemoryView<T>) untaped(this).copyOf(gradient(array.flat())),
        Layouts.rowMajor(array.shape()));
  }

  private static Node memory(Vec<?> vector) {
    Node node = View.node(vector, "the watched vector");
    if (!(vector instanceof MemoryView) && !(node.form() instanceof Node.Stored)) {
      throw new IllegalArgumentException(
          "only memory can be watched, not a computed view: watch its source, or a copy of it");
    }
    Gradient.requireFloats(node.type(), "a watched vector");
    return Reorderings.resolved(node);
  }
}
