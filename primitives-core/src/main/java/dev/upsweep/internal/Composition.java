package dev.upsweep.internal;

import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.MemoryManager;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The steps of a call that is made of other calls. Closing it frees what they made on the way. */
final class Composition implements AutoCloseable {
  private final StreamPolicy policy;
  private final List<Handle> temporaries = new ArrayList<>();

  Composition(StreamPolicy policy) {
    this.policy = policy;
  }

  StreamPolicy policy() {
    return policy;
  }

  boolean isRecorded() {
    return policy.context().recorder() != null;
  }

  Node temporary(Node stored) {
    temporaries.add(stored.memory().handle());
    return stored;
  }

  Node temporary(MutableVec<?> result) {
    return temporary(View.node(result, "result"));
  }

  Node evaluated(Node view) {
    return temporary(Copies.copyOf(policy, view));
  }

  /** The items and their length in the device's memory, for steps that read them many times. */
  Node resident(Node items) {
    Node count = items.extent().count();
    return isResident(items) && (count == null || isResident(count)) ? items : evaluated(items);
  }

  private boolean isResident(Node node) {
    return node.form() instanceof Node.Stored stored
        && policy.device().reaches(stored.handle().allocation().device());
  }

  Node zeroed(ElementType type, long size) {
    return temporary(Allocations.zeroed(policy, type, size, MemoryManager.Location.DEVICE));
  }

  /** The positions of the true flags, in the extent's {@link Extent#indexType}. */
  Node positions(Node flags) {
    Node indices = Node.indices(flags.extent()).converted(flags.extent().indexType());
    return temporary(Selections.select(policy, List.of(indices, flags)));
  }

  Job forEach(Extent indices, IndexAction action) {
    return Transforms.forEach(policy, indices, action);
  }

  /** Waits for one I64. If computing it failed, it is absent, and the failure stays unread. */
  OptionalLong await(Node number, String action) {
    policy.context().requireLive(action);
    // A selection's length has reached the host without a copy.
    boolean isMirrored =
        number.form() instanceof Node.Stored && number.allocation().mirror() != null;
    Node stored = isMirrored ? number : evaluated(number);
    Job job = stored.memory().handle().allocation().writer();
    job.settle();
    return job.hasSucceeded()
        ? OptionalLong.of(Readers.leaves(stored, 0)[0])
        : OptionalLong.empty();
  }

  /** Evaluates a view for the caller. */
  <T> MemoryView<T> result(Node view) {
    return policy.publish(Copies.copyOf(policy, view));
  }

  /** Hands a temporary to the caller. */
  <T> MemoryView<T> keep(Node temporary) {
    temporaries.remove(temporary.memory().handle());
    return policy.publish(temporary);
  }

  /**
   * Runs the step that writes the caller's vector. After a failure it would store zeros, which in a
   * Java array the caller could see, so there the vector only inherits the failure.
   */
  Job store(Node out, Supplier<Job> step) {
    Allocation target = out.allocation();
    if (target.device().isHost() && !isRecorded()) {
      List<Job.Suspect> suspects = List.of();
      Job failed = null;
      for (Handle temporary : temporaries) {
        Job job = temporary.allocation().writer();
        job.settle();
        suspects = Job.union(suspects, job.suspects());
        failed = failed == null && !job.hasSucceeded() ? job : failed;
      }
      if (failed != null) {
        Job job = new Job(failed.marker(), suspects);
        target.written(job);
        return job;
      }
    }
    return step.get();
  }

  /** Evaluates a view into the caller's vector. */
  Job copy(Node view, Node out) {
    // Lengths known to differ throw even if a step has failed.
    view.extent().matching(out.extent());
    return store(out, () -> Copies.copy(policy, view, out));
  }

  @Override
  public void close() {
    temporaries.forEach(Handle::close);
  }
}
