package dev.upsweep.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DeviceListener;
import dev.upsweep.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListenersTest {
  @Test
  void aListenerThatThrowsStopsNoOther() {
    DeviceListener failing = new DeviceListener() {};
    DeviceListener sound = new DeviceListener() {};
    Diagnostics.Subscription first = Diagnostics.listen(failing);
    Diagnostics.Subscription second = Diagnostics.listen(sound);
    List<DeviceListener> told = new ArrayList<>();
    Listeners.tell(
        listener -> {
          told.add(listener);
          if (listener.equals(failing)) {
            throw new IllegalStateException("thrown by a test");
          }
        });
    first.close();
    second.close();
    assertThat(told).containsExactly(failing, sound);
  }

  @Test
  void closingTwiceEndsOnlyOneSubscription() {
    DeviceListener listener = new DeviceListener() {};
    Diagnostics.Subscription first = Diagnostics.listen(listener);
    Diagnostics.Subscription second = Diagnostics.listen(listener);
    first.close();
    first.close();
    assertThat(Listeners.any()).isTrue();
    second.close();
    assertThat(Listeners.any()).isFalse();
  }
}
