package dev.upsweep.internal;

import dev.upsweep.DType;
import dev.upsweep.Interop;
import dev.upsweep.MutableVec;
import dev.upsweep.Pending;
import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Marker;

/** The calls of {@link Interop} that pass memory to and from other CUDA code. */
public final class ForeignMemory {
  private ForeignMemory() {}

  public static <T> MutableVec<T> wrap(
      StreamPolicy policy, DType<T> dtype, long address, long size, Runnable release) {
    policy.context().requireLive("wrapping memory");
    ElementType type = ElementType.of(dtype);
    int width = type.primitive("wrapping an address").bytes();
    if (address % width != 0) {
      throw new IllegalArgumentException(
          "address 0x%x is not aligned for %s".formatted(address, type));
    }
    long bytes = Math.min(Extent.of(size).bound(), Long.MAX_VALUE / width) * width;
    Buffer buffer = policy.backend().interop().wrap(address, bytes, release);
    return policy.publish(Sources.wrap(policy.device(), type, buffer, size).node());
  }

  public static long address(MutableVec<?> vector) {
    Node node = contiguous(vector);
    Allocation allocation = node.memory().handle().allocation();
    allocation.uses(/* writing= */ true).forEach(Marker::await);
    allocation.writer().join();
    return Call.columns(node).get(0).address();
  }

  public static Pending use(StreamPolicy policy, MutableVec<?> vector, Interop.DeviceWork work) {
    policy.context().requireLive("other code's work");
    Node node = contiguous(vector);
    Allocation allocation = node.memory().handle().acquire();
    try {
      if (allocation.device() != policy.device()) {
        throw new IllegalArgumentException("%s is not on %s".formatted(vector, policy.name()));
      }
      return new Submission(policy)
          .reading(allocation)
          .writing(allocation, /* whole= */ false)
          .submit(
              new Command.Foreign(
                  Call.columns(node), (addresses, stream) -> work.queue(addresses[0], stream)));
    } finally {
      allocation.release();
    }
  }

  private static Node contiguous(MutableVec<?> vector) {
    Node node = MemoryView.target(vector);
    node.type().primitive("an address");
    if (node.memory().handle().allocation().device().isHost() || !node.isContiguous()) {
      throw new IllegalArgumentException(
          "only a contiguous vector on a GPU has an address, not " + vector);
    }
    return node;
  }
}
