package dev.upsweep.conformance.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Devices;
import dev.upsweep.Order;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scan;
import dev.upsweep.Scope;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.cuda.runtime.CompilerSettings;
import dev.upsweep.cuda.runtime.CudaBackend;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.policy.BasePolicy;
import dev.upsweep.testkit.OnPolicies;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real linker's kernels give the reference's bits: quick, tuned, and read from disk. */
@OnPolicies("cuda")
class TiersOnAGpuTest {
  private static List<?> job(Policy policy) {
    try (Scope p = policy.scope()) {
      Vec<Float> xs = p.copyOf(Vec.tabulate(100_003, i -> (i * 7_919 % 1_000) * 0.3f));
      return List.of(
          Reduce.sum(p, xs.map(x -> x * x)).join(),
          Scan.inclusive(p, xs, (a, b) -> a + b).toList(),
          Select.where(p, xs, x -> x > 100).toList(),
          Sort.keys(p, xs, Order.by((a, b) -> a.intValue() % 7 - b.intValue() % 7)).toList());
    }
  }

  private static WatchedDriver onNewDevice(Path folder, Consumer<Policy> work) {
    WatchedDriver driver = new WatchedDriver();
    CompilerSettings settings = new CompilerSettings(CompilerSettings.Tier.BOTH, folder, 100);
    Device device = new Device(new CudaBackend(driver.open(), settings));
    try {
      work.accept(BasePolicy.of(device));
    } finally {
      device.shutDown();
    }
    driver.assertAllReleased();
    return driver;
  }

  @Test
  void everyTierHasTheSameBits(@TempDir Path folder) {
    List<?> expected = job(Policy.reference());

    WatchedDriver first =
        onNewDevice(
            folder,
            p -> {
              assertThat(job(p)).isEqualTo(expected);
              Devices.awaitTunedKernels(p);
              assertThat(job(p)).isEqualTo(expected);
            });
    WatchedDriver later = onNewDevice(folder, p -> assertThat(job(p)).isEqualTo(expected));

    assertThat(first.calls("linkPtx")).as("two tiers of four calls").isGreaterThanOrEqualTo(8);
    assertThat(first.calls("loadPtx")).as("kernels that the linker refused").isZero();
    assertThat(later.calls("linkPtx", "loadPtx")).isZero();
  }

  private static List<?> jobThatCalls(Policy policy) {
    try (Scope p = policy.scope()) {
      Vec<Long> xs = p.copyOf(Vec.tabulate(100_003, i -> i * i * 7_919));
      return List.of(
          Reduce.sum(p, xs.map(x -> Math.sin((double) x) + Math.pow((double) x, 0.3))).join(),
          Scan.inclusiveSum(p, xs.map(x -> 1 / Math.sqrt(x + 1.0))).toList(),
          Select.where(p, xs, x -> Long.MAX_VALUE % (x + 1) < x / 2).toList());
    }
  }

  @Test
  void aKernelThatMakesCallsHasTheSameBitsLinkedOrNot(@TempDir Path folder) {
    WatchedDriver driver =
        onNewDevice(
            folder,
            p -> {
              List<?> linked = jobThatCalls(p);
              Devices.awaitTunedKernels(p);
              assertThat(jobThatCalls(p)).isEqualTo(linked);
              assertThat(linked.subList(1, 3))
                  .isEqualTo(jobThatCalls(Policy.reference()).subList(1, 3));
            });
    assertThat(driver.calls("loadPtx")).isEqualTo(3);
  }
}
