package dev.upsweep.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.Allocator;
import dev.upsweep.DType;
import dev.upsweep.DeviceStream;
import dev.upsweep.Graph;
import dev.upsweep.MutableVec;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Progress;
import dev.upsweep.Scope;
import dev.upsweep.Tape;
import dev.upsweep.Timestamp;
import dev.upsweep.Vec;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.MemoryManager;
import dev.upsweep.spi.Stream;
import dev.upsweep.spi.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every {@link Policy}. */
public sealed class StreamPolicy implements Policy permits ScopedPolicy {
  private final Context context;

  StreamPolicy(Context context) {
    this.context = context;
  }

  /**
   * A policy argument, which must still be usable. A tape is refused, so that a call with no rule
   * cannot lose a gradient.
   */
  public static StreamPolicy of(Policy policy) {
    StreamPolicy result = open(policy);
    result.requireUntaped();
    return result;
  }

  /** A policy argument without its tape, for a call that no gradient flows through. */
  public static StreamPolicy untaped(Policy policy) {
    StreamPolicy result = open(policy);
    return result.context.journal() == null
        ? result
        : new StreamPolicy(result.context.tapedBy(null));
  }

  private void requireUntaped() {
    if (context.journal() != null) {
      throw CallSite.here()
          .notDifferentiable(
              "a tape has no rule for it. If no gradient should flow through it, call it on the policy that the tape came from");
    }
  }

  /** A policy argument, with any tape. */
  public static StreamPolicy open(Policy policy) {
    StreamPolicy result = (StreamPolicy) requireNonNull(policy, "policy");
    result.context.requireOpen();
    return result;
  }

  final Context context() {
    return context;
  }

  final Device device() {
    return context.stream().device();
  }

  public final Backend backend() {
    return device().backend();
  }

  public final Stream stream() {
    return context.stream().stream();
  }

  final @Nullable Allocator allocator() {
    return context.allocator();
  }

  /** This policy, with its commands checked. */
  public final StreamPolicy verifiedBy(Verifier verifier) {
    context.requireLive("a change of verifier");
    return new StreamPolicy(context.verifiedBy(verifier));
  }

  /** A stream of this device, closed by this policy's scope or once it is unreachable. */
  public final DeviceStream adopt(Stream stream) {
    StreamHandle handle = new StreamHandle(device(), stream);
    handle.closeWhenUnreachable();
    handle.moveTo(context.owner());
    return handle;
  }

  @Override
  public final String name() {
    return backend().name();
  }

  @Override
  public final <T> MutableVec<T> allocate(DType<T> type, long size) {
    return Allocations.zeroed(
        untaped(this), ElementType.of(type), size, MemoryManager.Location.DEVICE);
  }

  @Override
  public final <T> MutableVec<T> allocateUninitialized(DType<T> type, long size) {
    return Allocations.uninitialized(untaped(this), ElementType.of(type), size);
  }

  @Override
  public final <T> MutableVec<T> allocatePinned(DType<T> type, long size) {
    return Allocations.zeroed(
        untaped(this), ElementType.of(type), size, MemoryManager.Location.PINNED);
  }

  @Override
  public final <T> MutableVec<T> allocateManaged(DType<T> type, long size) {
    return Allocations.zeroed(
        untaped(this), ElementType.of(type), size, MemoryManager.Location.MANAGED);
  }

  @Override
  public final <T> MutableVec<T> copyOf(Vec<T> source) {
    if (context.journal() != null) {
      return TapedWrites.copyOf(this, source);
    }
    return publish(Copies.copyOf(of(this), View.node(source, "source")));
  }

  @Override
  public final <T> MutableVec<T> resize(MutableVec<T> vector, long size) {
    return Allocations.resized(of(this), (MemoryView<T>) requireNonNull(vector, "vector"), size);
  }

  @Override
  public final <T> CompletableFuture<Vec<T>> download(Vec<T> source) {
    context.requireLive("a download");
    return Readers.later(
        FiniteCheck.off(untaped(this)), View.node(source, "source"), View.Lazy::new);
  }

  /** Hands new memory to the program, under this policy's scope. */
  final <T> MemoryView<T> publish(Node stored) {
    own(stored);
    return MemoryView.owning(stored);
  }

  final void own(Node stored) {
    Handle handle = stored.memory().handle();
    handle.publish();
    handle.moveTo(context.owner());
  }

  @Override
  public final DeviceStream newStream() {
    context.requireLive("a new stream");
    return adopt(backend().newStream());
  }

  @Override
  public final Policy on(DeviceStream stream) {
    context.requireLive("a change of stream");
    StreamHandle handle = (StreamHandle) requireNonNull(stream, "stream");
    handle.requireOpen();
    if (handle.device() != device()) {
      throw new IllegalArgumentException(
          "a stream of %s cannot run calls for %s"
              .formatted(handle.device().backend().name(), name()));
    }
    return new StreamPolicy(context.on(handle));
  }

  @Override
  public final Policy after(Pending... dependencies) {
    context.requireLive("a wait for other work");
    List<Marker> markers = new ArrayList<>(context.after());
    for (Pending dependency : dependencies) {
      ((Queued) requireNonNull(dependency, "dependency"))
          .jobs()
          .forEach(job -> markers.add(job.marker()));
    }
    markers.removeIf(Marker::isSettled);
    return new StreamPolicy(context.after(List.copyOf(markers)));
  }

  @Override
  public final Policy withAllocator(Allocator allocator) {
    context.requireLive("a change of allocator");
    return new StreamPolicy(context.allocatingFrom(requireNonNull(allocator, "allocator")));
  }

  @Override
  public final Policy withProgress(Consumer<Progress> listener) {
    return supervised(requireNonNull(listener, "listener"), context.supervision().cancelled());
  }

  @Override
  public final Policy cancelWhen(BooleanSupplier cancelled) {
    return supervised(context.supervision().listener(), requireNonNull(cancelled, "cancelled"));
  }

  private Policy supervised(
      @Nullable Consumer<Progress> listener, @Nullable BooleanSupplier cancelled) {
    context.requireOpen();
    return new StreamPolicy(context.supervisedBy(new Supervision(listener, cancelled)));
  }

  @Override
  public final Policy withFiniteCheck() {
    context.requireOpen();
    return checkedBy(new FiniteCheck());
  }

  final StreamPolicy checkedBy(@Nullable FiniteCheck check) {
    return new StreamPolicy(context.checkedBy(check));
  }

  /** Caps the device's default allocator. */
  public final void setLimit(long bytes) {
    device().setLimit(bytes);
  }

  @Override
  public final Scope scope() {
    context.requireOpen();
    Owner owner = new Owner();
    owner.moveTo(context.owner());
    return new ScopedPolicy(context, owner);
  }

  @Override
  public final Tape tape() {
    context.requireLive("a tape");
    requireUntaped();
    Owner owner = new Owner();
    owner.moveTo(context.owner());
    return new TapedPolicy(context, owner, new Journal(owner));
  }

  @Override
  public final Timestamp timestamp() {
    context.requireLive("a timestamp");
    return new StreamTimestamp(new Submission(this).submit(new Command.Mark(/* timed= */ true)));
  }

  @Override
  public final Graph record(Consumer<Policy> calls) {
    context.requireLive("another graph");
    requireUntaped();
    return RecordedGraph.record(this, requireNonNull(calls, "calls"));
  }

  @Override
  public final void synchronize() {
    context.requireLive("synchronize");
    new Submission(this).submit(new Command.Mark(/* timed= */ false)).join();
    Owner owner = context.owner();
    if (owner != null) {
      owner.awaitQueued();
    }
    context.failures().raise();
  }

  @Override
  public final String toString() {
    return name();
  }
}
