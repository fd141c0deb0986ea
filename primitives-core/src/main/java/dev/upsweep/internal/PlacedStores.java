package dev.upsweep.internal;

import dev.upsweep.spi.Command;
import java.util.ArrayList;
import java.util.List;

/** Writes a {@linkplain Node.Placed placed} node, as a scatter to the memory under it. */
final class PlacedStores {
  private PlacedStores() {}

  static Node memory(Node placed) {
    return placed.inputs().get(0);
  }

  private static Node positions(Node placed) {
    return placed.inputs().get(1);
  }

  /** Of the items for one position, the last stays. */
  static Job copy(StreamPolicy policy, Node source, Node out) {
    Extent extent = source.extent().matching(out.extent());
    Node items = source.within(extent);
    Node memory = memory(out);
    if (!out.hasDistinctElements() || Scatters.isWide(out)) {
      return Scatters.set(policy, List.of(items, positions(out).within(extent)), memory);
    }
    // Reading first keeps a store from overtaking a read, and a failure from spoiling a Java array.
    boolean readFirst =
        !(items.form() instanceof Node.Constant)
            && (UnorderedScatters.overlap(items, memory) || out.allocation().device().isHost());
    try (Composition steps = new Composition(policy)) {
      Node stored = items.converted(out.type());
      Node ready = Scatters.bits(readFirst ? steps.evaluated(stored) : stored);
      List<Node> pairs = List.of(positions(out).within(ready.extent()), ready);
      UserFunction store = UserFunction.ofDeposit(UnorderedScatters.storing(memory), ready.type());
      return steps.store(
          out,
          () -> {
            forgetFailuresIfWhole(policy, out);
            return UnorderedScatters.forEachPair(policy, pairs, store);
          });
    }
  }

  /** The inputs of a scatter to a placed node, as those of one to its {@link #memory}. */
  static List<Node> redirected(List<Node> inputs, Node out) {
    List<Node> redirected = new ArrayList<>(inputs);
    redirected.set(1, Reorderings.gather(positions(out), inputs.get(1)));
    return redirected;
  }

  /**
   * Comes before an action that reads none of a node's elements, which are all different, and
   * stores to each. An action counts as writing only part of an allocation, which would so keep the
   * failures of what it held.
   */
  static void forgetFailuresIfWhole(StreamPolicy policy, Node out) {
    Allocation allocation = out.allocation();
    if (out.extent().bound() == allocation.size()
        && policy.context().recorder() == null
        && !allocation.writer().suspects().isEmpty()) {
      Device home = allocation.device();
      new Submission(policy.device().reaches(home) ? policy : home.root())
          .writing(allocation, /* whole= */ true)
          .submit(new Command.Mark(/* timed= */ false));
    }
  }
}
