package dev.upsweep.cuda.runtime;

import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scope;
import dev.upsweep.Vec;
import dev.upsweep.cuda.driver.CountingDriver;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.Drivers;
import dev.upsweep.cuda.driver.JCudaHandles;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.policy.BasePolicy;
import java.util.Arrays;
import java.util.List;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * Times Java's share of small calls, on a driver that does nothing. With the argument {@code cuda}
 * it uses the machine's driver instead, and with {@code young} it times only the first calls. A JVM
 * is young once, so run it several times.
 */
public final class CallPathBenchmark {
  private static final int FIRST_CALLS = 200;
  private static final int WARM_UP_ROUNDS = 300;
  private static final int ROUNDS = 101;
  private static final int CALLS_A_ROUND = 100;

  private CallPathBenchmark() {}

  public static void main(String[] args) {
    List<String> options = List.of(args);
    Policy device =
        options.contains("cuda")
            ? Policy.cuda()
            : BasePolicy.of(new Device(new CudaBackend(new CountingDriver())));
    try (Scope p = device.scope()) {
      young(p, p.allocate(DType.I32, 1 << 22));
      if (!options.contains("young")) {
        warm(p);
        if (options.contains("cuda")) {
          bareLaunch();
        }
      }
    }
  }

  private static void young(Policy p, Vec<Integer> zeros) {
    long[] nanos = new long[FIRST_CALLS];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      int max = Reduce.max(p, zeros).join();
      nanos[i] = System.nanoTime() - start;
      if (max != 0) {
        throw new AssertionError("The greatest of zeros is not " + max);
      }
    }
    System.out.printf("%-18s %7.1f us%n", "first 200, waited", median(nanos) / 1e3);
  }

  /** The kinds take turns, so that the JIT sees them all. Each call is timed without its wait. */
  private static void warm(Policy p) {
    MutableVec<Integer> xs = p.allocate(DType.I32, SmallCall.ITEMS);
    MutableVec<Integer> out = p.allocate(DType.I32, SmallCall.ITEMS);
    SmallCall[] kinds = SmallCall.values();
    long[][] nanos = new long[kinds.length][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int kind = 0; kind < kinds.length; kind++) {
        nanos[kind][Math.max(round, 0)] = queuing(kinds[kind], p, xs, out);
      }
    }
    for (int kind = 0; kind < kinds.length; kind++) {
      System.out.printf("%-18s %7.2f us%n", kinds[kind], median(nanos[kind]) / 1e3);
    }
  }

  private static long queuing(
      SmallCall kind, Policy p, MutableVec<Integer> xs, MutableVec<Integer> out) {
    long[] nanos = new long[CALLS_A_ROUND];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      Pending call = kind.queue(p, xs, out, i);
      nanos[i] = System.nanoTime() - start;
      SmallCall.finish(call);
    }
    return median(nanos);
  }

  /** An empty kernel through JCuda alone, timed in the same way. */
  private static void bareLaunch() {
    try (Driver driver = Drivers.open(0, 0)) {
      CUstream stream = JCudaHandles.stream(driver.createStream());
      CUmodule module = new CUmodule();
      JCudaDriver.cuModuleLoadData(module, KernelCompiler.EMPTY_PTX);
      CUfunction kernel = new CUfunction();
      JCudaDriver.cuModuleGetFunction(kernel, module, "empty");
      CUevent event = new CUevent();
      JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DISABLE_TIMING);
      long[] launched = new long[WARM_UP_ROUNDS * CALLS_A_ROUND];
      long[] marked = new long[launched.length];
      for (int i = 0; i < launched.length; i++) {
        long start = System.nanoTime();
        int code = JCudaDriver.cuLaunchKernel(kernel, 1, 1, 1, 256, 1, 1, 0, stream, null, null);
        launched[i] = System.nanoTime() - start;
        code |= JCudaDriver.cuEventRecord(event, stream);
        marked[i] = System.nanoTime() - start;
        if (code != 0 || JCudaDriver.cuStreamSynchronize(stream) != 0) {
          throw new AssertionError("An empty kernel failed");
        }
      }
      System.out.printf("%-18s %7.2f us%n", "a bare launch", median(launched) / 1e3);
      System.out.printf("%-18s %7.2f us%n", "with its event", median(marked) / 1e3);
    }
  }

  static long median(long[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
