package dev.upsweep.testkit.rehearsal;

import dev.upsweep.Allocator;
import dev.upsweep.Policy;
import dev.upsweep.PolicyUnavailableException;
import dev.upsweep.cuda.runtime.CudaBackend;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.policy.BasePolicy;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.MemoryManager;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for a GPU, for machines with none. The reference computes each command, and the CUDA
 * backend plans the same command over an idle driver, with {@code ptxas} assembling all the PTX
 * that it generates. Core treats it as a device, so its transfers and device-side lengths are
 * exercised too. It is no evidence that a kernel computes the right thing.
 */
public final class Rehearsal extends StandInDevice {
  public static final String NAME = "rehearsal";

  private static @Nullable Policy policy;

  private final Backend planner;
  private final MemoryManager memory = new AddressedMemory(computer.memory());

  private record Both(Recording planned, Recording computed) implements Recording {
    @Override
    public void free(@Nullable Marker lastReplay) {
      planned.free(null);
    }
  }

  private Rehearsal(Ptxas ptxas) {
    planner = new CudaBackend(AssemblingDriver.create(ptxas));
  }

  /** Throws {@link PolicyUnavailableException}, saying why, if there can be no rehearsal here. */
  public static synchronized Policy policy() {
    if (policy == null) {
      policy = another();
    }
    return policy;
  }

  /** As {@link #policy}, on a new device whose memory is counted and limited by itself. */
  public static Policy another() {
    requireKernels();
    return BasePolicy.of(new Device(new Rehearsal(Ptxas.find())));
  }

  private static void requireKernels() {
    try {
      Class.forName("dev.upsweep.cuda.runtime.CudaBackend");
    } catch (ClassNotFoundException e) {
      throw new PolicyUnavailableException(
          "The rehearsal needs the CUDA backend. Depend on dev.upsweep:primitives-all.");
    }
    if (!KernelCatalog.isBuilt()) {
      throw new PolicyUnavailableException(
          "The rehearsal needs the GPU kernels, and Upsweep was built without nvcc. Put nvcc on the PATH and build it again.");
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public MemoryManager memory() {
    return memory;
  }

  @Override
  protected Marker run(Command command) {
    Command computed = command;
    if (command instanceof Command.Replay replay) {
      computed = new Command.Replay(((Both) replay.recording()).computed());
    } else if (generatesCode(command)) {
      planner.defaultStream().submit(command, List.of(), List.of(), null).await();
    }
    return compute(computed);
  }

  private static boolean generatesCode(Command command) {
    return !(command instanceof Command.Copy || command instanceof Command.Zero);
  }

  @Override
  public Recording record(List<Command> commands, @Nullable Allocator allocator) {
    return new Both(
        planner.record(commands.stream().filter(Rehearsal::generatesCode).toList(), null),
        computer.record(commands, null));
  }

  @Override
  public void close() {
    planner.close();
  }
}
