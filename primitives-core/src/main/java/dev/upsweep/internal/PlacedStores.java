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
    List<Node> inputs = List.of(source.within(extent), positions(out).within(extent));
    return out.hasDistinctElements() && !Scatters.isWide(out)
        ? UnorderedScatters.store(policy, inputs, memory(out), isWhole(out))
        : Scatters.set(policy, inputs, memory(out));
  }

  /** Whether a node whose elements are all different is all of its allocation. */
  static boolean isWhole(Node out) {
    return out.extent().bound() == out.allocation().size();
  }

  /** The inputs of a scatter to a placed node, as those of one to its {@link #memory}. */
  static List<Node> redirected(List<Node> inputs, Node out) {
    List<Node> redirected = new ArrayList<>(inputs);
    redirected.set(1, Reorderings.gather(positions(out), inputs.get(1)));
    return redirected;
  }

  /**
   * Comes before an action that stores every element of an allocation and reads none. An action
   * counts as writing only some, so the memory would keep the failures of what it held.
   */
  static void forgetFailures(StreamPolicy policy, Node out) {
    Allocation allocation = out.allocation();
    if (policy.context().recorder() == null && !allocation.writer().suspects().isEmpty()) {
      Device home = allocation.device();
      new Submission(policy.device().reaches(home) ? policy : home.root())
          .writing(allocation, /* whole= */ true)
          .submit(new Command.Mark(/* timed= */ false));
    }
  }
}
