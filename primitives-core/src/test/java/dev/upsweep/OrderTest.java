package dev.upsweep;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OrderTest {
  @Test
  void saysWhatItIs() {
    assertThat(Order.ascending()).hasToString("ascending");
    assertThat(Order.byKey((Integer x) -> -x).reversed()).hasToString("descending by key");
    assertThat(Order.<Integer>by(Integer::compare)).hasToString("by a comparator");
  }
}
