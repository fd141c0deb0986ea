package dev.upsweep.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.upsweep.Compilation;
import dev.upsweep.DeviceListener;
import dev.upsweep.Diagnostics;
import dev.upsweep.Launch;
import dev.upsweep.cuda.driver.IdleDriver;
import dev.upsweep.cuda.runtime.CudaBackend;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.spi.Backend;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger open = new AtomicInteger();

  @BeforeEach
  void requireKernels() {
    assumeTrue(KernelCatalog.isBuilt(), "the kernels are not built");
  }

  private Backend observed() {
    open.incrementAndGet();
    return new CudaBackend(
        new IdleDriver() {
          @Override
          public void close() {
            open.decrementAndGet();
          }
        });
  }

  private void run(WarmUp warmUp) {
    DeviceListener listener =
        new DeviceListener() {
          @Override
          public void launched(Launch launch) {
            heard.add(launch.kernel());
          }

          @Override
          public void compiled(Compilation compilation) {
            heard.add(compilation.kernel());
          }
        };
    Diagnostics.Subscription subscription = Diagnostics.listen(listener);
    warmUp.start();
    warmUp.awaitEnd();
    subscription.close();
    assertThat(failures).isEmpty();
  }

  @Test
  void takesEveryStepAndClosesItsBackends() {
    run(new WarmUp(this::observed, failures::add));
    assertThat(heard).hasSizeGreaterThan(3_000);
    assertThat(open).hasValue(0);
  }

  @Test
  void takesNoStepOnceStopped() {
    WarmUp warmUp = new WarmUp(this::observed, failures::add);
    warmUp.stop();
    run(warmUp);
    assertThat(heard).isEmpty();
    assertThat(open).hasValue(0);
  }

  @Test
  void theApplicationsListenersHearNothingOfIt() {
    run(new WarmUp(CudaBackend::idle, failures::add));
    assertThat(heard).isEmpty();
  }
}
