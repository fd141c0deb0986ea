package dev.upsweep.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DType;
import dev.upsweep.Devices;
import dev.upsweep.Interop;
import dev.upsweep.MutableVec;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scope;
import dev.upsweep.Timestamp;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.cuda.driver.Background;
import org.junit.jupiter.api.Test;

/** Which calls make the host wait for a stream. */
class HostWaitTest extends OnFakeDevice {
  private void assertWaitsForTheDevice(Runnable call) {
    Background waiting = Background.blocked(call);
    fake.release();
    waiting.join();
  }

  @Test
  void synchronizeWaitsForItsOwnStream() {
    Policy held = onHeldStream();
    held.allocate(DType.I32, 1);
    assertWaitsForTheDevice(held::synchronize);
  }

  @Test
  void aScopeWaitsForEveryStreamThatItUsed() {
    try (Scope scope = p.scope()) {
      Policy held = scope.on(scope.newStream());
      fake.hold(Interop.streamHandle(held));
      held.allocate(DType.I32, 1);
      scope.allocate(DType.I32, 1);
      assertWaitsForTheDevice(scope::synchronize);
    }
  }

  @Test
  void aCpuCallWaitsForWhatItComesAfter() {
    Policy later = Policy.reference().after(onHeldStream().allocate(DType.I32, 1));
    assertWaitsForTheDevice(() -> Reduce.sum(later, Vec.range(3)).close());
  }

  @Test
  void soDoesItsCopyFromTheDevice() {
    Vec<Integer> xs = ready(1);
    Policy later = Policy.reference().after(onHeldStream().allocate(DType.I32, 1));
    assertWaitsForTheDevice(() -> Transform.copy(later, xs, Vec.of(new int[1])));
  }

  @Test
  void anAddressIsHandedOutOnceItsReadersAreDone() {
    MutableVec<Integer> xs = ready(1);
    Reduce.sum(onHeldStream(), xs);
    assertWaitsForTheDevice(() -> Interop.address(xs));
  }

  @Test
  void otherCodesWorkIsQueuedWithNoWait() {
    MutableVec<Integer> xs = ready(1);
    Reduce.sum(onHeldStream(), xs);
    Pending work = Interop.use(p, xs, (address, stream) -> {});
    assertThat(work.isDone()).isFalse();
    fake.release();
    work.await();
  }

  @Test
  void theDeviceWaitsForEveryStream() {
    onHeldStream().allocate(DType.I32, 1);
    assertWaitsForTheDevice(() -> Devices.synchronize(p));
  }

  @Test
  void theTimeBetweenTimestampsWaitsForBoth() {
    Timestamp reached = p.timestamp();
    Timestamp held = onHeldStream().timestamp();
    assertThat(held.isDone()).isFalse();
    Background reversed = Background.blocked(() -> reached.since(held));
    assertWaitsForTheDevice(() -> held.since(reached));
    reversed.join();
  }
}
