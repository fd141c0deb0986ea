package dev.upsweep.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.upsweep.DeviceException;
import dev.upsweep.Devices;
import dev.upsweep.Histogram;
import dev.upsweep.Memory;
import dev.upsweep.Merge;
import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.Partition;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scan;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.cuda.driver.Background;
import dev.upsweep.cuda.driver.DeviceInfo;
import dev.upsweep.cuda.driver.DriverException;
import dev.upsweep.cuda.driver.Eventually;
import dev.upsweep.cuda.driver.FakeDriver;
import dev.upsweep.cuda.runtime.CompilerSettings.Tier;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.policy.BasePolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A new lambda runs in a quick kernel, until its tuned one has been compiled in the background. */
class TierTest extends OnFakeDevice {
  record Family(String tuned, String quick, BiFunction<Policy, Vec<Integer>, Pending> call) {
    Family(String tuned, BiFunction<Policy, Vec<Integer>, Pending> call) {
      this(tuned, tuned + "_long", call);
    }

    Pending queue(Policy p, Vec<Integer> xs) {
      return call.apply(p, xs);
    }

    @Override
    public String toString() {
      return tuned;
    }
  }

  private static final Family SUM =
      new Family("reduce_w1", (p, xs) -> Reduce.sum(p, xs.map(x -> 100 / x)));
  private static final Family MERGE_SORT =
      new Family(
          "merge_sort_w1",
          "merge_sort_w1_bare",
          (p, xs) -> Sort.keys(p, xs, Order.by((a, b) -> (a ^ 5) - (b ^ 5))));

  private MutableVec<Integer> xs;

  static Stream<Family> families() {
    return Stream.of(
        SUM,
        MERGE_SORT,
        new Family("scan_w1", (p, xs) -> Scan.inclusive(p, xs, (a, b) -> a ^ b)),
        new Family("select_w1", (p, xs) -> Select.where(p, xs, x -> x > 3)),
        new Family("partition_w1", (p, xs) -> Partition.where(p, xs, x -> x > 3)),
        new Family("bins_w1", (p, xs) -> Histogram.even(p, xs, 10, 0, 100)),
        new Family("merge_w1", (p, xs) -> Merge.keys(p, xs, xs, Order.ascending())),
        new Family(
            "packed_runs_w1",
            "fetched_runs_w1_long",
            (p, xs) -> Reduce.byRuns(p, xs, xs, (a, b) -> a ^ b)));
  }

  @BeforeEach
  void useBothTiers() {
    reopen(Tier.BOTH, null);
  }

  private void reopen(Tier tier, Path folder) {
    reopen(new FakeDriver(CAPACITY), tier, folder);
  }

  private void reopen(FakeDriver card, Tier tier, Path folder) {
    shutDown();
    fake = card;
    device = new Device(new CudaBackend(fake, new CompilerSettings(tier, folder, 1024)));
    p = BasePolicy.of(device);
    xs = ready(MANY);
  }

  private List<String> kernelsOf(Runnable call) {
    fake.clearCalls();
    call.run();
    assertThat(fake.calls("launch")).noneMatch(launch -> launch.arguments().get(0) == 0);
    return fake.calls("launch").stream().map(FakeDriver.Call::text).distinct().toList();
  }

  private List<String> kernelsOf(Family family) {
    return kernelsOf(() -> family.queue(p, xs).await());
  }

  @ParameterizedTest
  @MethodSource("families")
  void aCallDoesNotWaitForItsTunedKernelAndMovesToIt(Family family) {
    fake.holdLinks(family.tuned());
    assertThat(kernelsOf(family)).containsExactly(family.quick());
    assertThat(kernelsOf(family)).containsExactly(family.quick());

    fake.releaseLoads();
    Devices.awaitTunedKernels(p);
    assertThat(kernelsOf(family)).containsExactly(family.tuned());
    assertThat(fake.loadedPtx()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("families")
  void aPlanThatIsMadeAgainLaunchesWhatTheQuickTierDoes(Family family) {
    fake.holdLinks(family.tuned());
    List<?> replanned = grids(family);
    reopen(Tier.QUICK, null);

    assertThat(grids(family)).isEqualTo(replanned);
    assertThat(fake.loadedPtx()).hasSize(1);
  }

  private List<?> grids(Family family) {
    kernelsOf(family);
    return fake.calls("launch").stream()
        .map(launch -> List.of(launch.text(), launch.arguments().subList(1, 4)))
        .toList();
  }

  @Test
  void planningTwiceDoesNotDoubleTheScratch() {
    xs = ready(1 << 22);
    fake.holdLinks(MERGE_SORT.tuned());
    kernelsOf(MERGE_SORT);
    long twice = Memory.usage(p).peakLiveBytes();
    reopen(Tier.QUICK, null);
    xs = ready(1 << 22);
    kernelsOf(MERGE_SORT);

    assertThat(twice).isLessThan(Memory.usage(p).peakLiveBytes() + (1 << 20));
  }

  @Test
  void aShortKernelIsCompiledOnce() {
    assertThat(kernelsOf(() -> Transform.copy(p, xs.map(x -> 2 * x), ready(MANY))))
        .containsExactly("transform_by4");
    assertThat(fake.loadedPtx()).hasSize(1);
  }

  @Test
  void aKernelThatMakesCallsIsLinkedUntilTheTunedOnesAreAwaited() {
    List<Vec<? extends Number>> terms =
        List.of(
            xs.map(x -> Math.exp(x)),
            xs.map(x -> 1f / x),
            xs.map(x -> x / 3.0),
            xs.map(x -> Math.sqrt(x)),
            xs.map(x -> 1_000L / x),
            xs.map(x -> 1_000L % x),
            xs.map(x -> Long.divideUnsigned(1_000, x)),
            xs.map(x -> Long.remainderUnsigned(1_000, x)));
    for (Vec<? extends Number> each : terms) {
      kernelsOf(() -> Reduce.sum(p, each));
      assertThat(fake.calls("loadPtx")).isEmpty();

      Devices.awaitTunedKernels(p);
      Devices.awaitTunedKernels(p);
      assertThat(fake.calls("loadPtx")).hasSize(1);
      assertThat(kernelsOf(() -> Reduce.sum(p, each)))
          .singleElement()
          .asString()
          .matches("reduce_w.(_widening)?");
    }
  }

  @Test
  void aGraphGetsAKernelThatMakesCallsUnlinked() {
    Vec<Double> met = xs.map(x -> Math.exp(x));
    kernelsOf(() -> Reduce.sum(p, met));
    for (Vec<Double> terms : List.of(met, xs.map(x -> Math.sin(x)))) {
      fake.clearCalls();
      p.record(graph -> Reduce.sum(graph, terms)).close();
      assertThat(fake.calls("loadPtx")).hasSize(1);
    }
  }

  @Test
  void theTunedTierAloneDoesNotLinkAKernelThatMakesCalls() {
    reopen(new FakeDriver(), Tier.TUNED, null);
    kernelsOf(() -> Reduce.sum(p, xs.map(x -> Math.exp(x))));
    assertThat(fake.calls("linkPtx")).isEmpty();
    assertThat(fake.calls("loadPtx")).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("families")
  void anOlderCardLinksAllButTheRelays(Family family) {
    DeviceInfo older = new DeviceInfo(0, "Older GPU", 80, 108, 163 << 10, 13_000);
    reopen(new FakeDriver(older, CAPACITY), Tier.BOTH, null);
    fake.holdLinks(family.tuned());

    boolean isRelay = family.tuned().matches("(scan|select|packed_runs)_w1");
    assertThat(kernelsOf(family)).containsExactly(isRelay ? family.tuned() : family.quick());
  }

  @Test
  void aGraphWaitsForTheTunedKernel() {
    fake.holdLinks(SUM.tuned());
    kernelsOf(SUM);
    Eventually.holds(() -> assertThat(fake.heldLinks()).isOne());
    fake.clearCalls();
    Background recorder = new Background(() -> p.record(g -> SUM.queue(g, xs)));
    Eventually.holds(() -> assertThat(recorder.isAtAMonitorOf(Once.class)).isTrue());
    fake.releaseLoads();
    recorder.join();

    assertThat(fake.calls("launch")).extracting(FakeDriver.Call::text).containsExactly("reduce_w1");
    assertThat(fake.loadedPtx()).hasSize(2);
  }

  @Test
  void aCompilationThatFailsInTheBackgroundIsMadeAgainByACall() {
    fake.holdLinks(SUM.tuned());
    kernelsOf(SUM);
    fake.failCall("loadModule", DriverException.INVALID_VALUE);
    fake.failCall("loadPtx", DriverException.INVALID_VALUE);
    fake.releaseLoads();
    Devices.awaitTunedKernels(p);

    fake.failCall("function", DriverException.INVALID_VALUE);
    assertThatExceptionOfType(DeviceException.class).isThrownBy(() -> kernelsOf(SUM));
    assertThat(kernelsOf(SUM)).containsExactly(SUM.tuned());
  }

  @Test
  void shutdownWaitsForACompilationAndEndsItsThread() {
    fake.holdLinks(SUM.tuned());
    kernelsOf(SUM);
    Eventually.holds(() -> assertThat(fake.heldLinks()).isOne());
    Background closer = new Background(device::shutDown);
    Eventually.holds(
        () -> assertThatExceptionOfType(IllegalStateException.class).isThrownBy(() -> ready(1)));
    assertThat(fake.isClosed()).isFalse();
    fake.releaseLoads();
    closer.join();

    Eventually.holds(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("upsweep-compiler")));
  }

  @Test
  void aLaterRunStartsOnTheTunedKernelFromDisk(@TempDir Path folder) {
    reopen(Tier.BOTH, folder);
    kernelsOf(SUM);
    Devices.awaitTunedKernels(p);
    reopen(Tier.BOTH, folder);

    assertThat(kernelsOf(SUM)).containsExactly(SUM.tuned());
    assertThat(fake.loadedPtx()).isEmpty();
  }

  @Test
  void settingsAreReadOrRefusedByName() {
    assertThat(CompilerSettings.tier(null)).isEqualTo(Tier.BOTH);
    assertThat(CompilerSettings.tier(" Tuned")).isEqualTo(Tier.TUNED);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CompilerSettings.tier("fast"))
        .withMessageContaining("both, quick or tuned");
    assertThat(CompilerSettings.folder("off")).isNull();
    assertThat(CompilerSettings.folder("kernels")).isEqualTo(Path.of("kernels"));
  }
}
