package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DType;
import dev.upsweep.Launch;
import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.Policy;
import dev.upsweep.Scope;
import dev.upsweep.Search;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sorts that count their keys, beside sorts that carry a value, and so cannot. */
@OnPolicies("cuda")
class CountingSortTest {
  private static final int SIZE = (1 << 23) + 77;

  private record Pixel(byte row, byte column) {}

  private final List<Launch> launches = new ArrayList<>();

  @Test
  void bytesShortsAndRecordsOfThem(Policy policy) {
    try (Scope p = policy.scope()) {
      Vec<Integer> xs = Vec.tabulate(SIZE, i -> (int) ((i * i * 0x9E3779B97F4A7C15L) >>> 32));
      check(p, xs.cast(DType.I8), Order.ascending());
      check(p, xs.cast(DType.U16), Order.descending());
      check(p, xs.map(x -> x & 0x8101).cast(DType.I16), Order.ascending());
      check(p, xs.map(x -> new Pixel((byte) (x >> 8), (byte) (x >> 29))), Order.descending());
      check(p, Select.where(p, xs.cast(DType.I16), x -> x > 32_000), Order.ascending());
    }
  }

  private <T> void check(Policy p, Vec<T> keys, Order<T> order) {
    Vec<T> sorted = LaunchLog.record(launches, () -> Sort.keys(p, keys, order));
    assertThat(launches).noneMatch(launch -> launch.kernel().startsWith("sort"));
    Vec<T> expected = Sort.pairs(p, keys, keys, order).keys();
    assertThat(Search.mismatch(p, sorted, expected).join()).isEqualTo(-1);

    MutableVec<T> copy = p.copyOf(keys);
    Sort.inPlace(p, copy, order);
    assertThat(Search.mismatch(p, copy, expected).join()).isEqualTo(-1);
  }
}
