package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DType;
import dev.upsweep.Graph;
import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.Policy;
import dev.upsweep.Search;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.testkit.OnPolicies;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches that build a tree, beside the same among a reversed view, which gets none. */
@OnPolicies("cuda")
class SearchPathsTest extends GpuPaths {
  private static final int SIZE = 3_000_017;

  private record Wide(long high, long low) {}

  private Vec<Long> xs;

  @BeforeEach
  void scramble() {
    xs = p.copyOf(Vec.tabulate(SIZE, i -> i * i * 0x9E3779B97F4A7C15L));
  }

  @Test
  void keysOfEachWidth() {
    check(xs.map(x -> (int) (x >> 44)), Order.ascending());
    check(xs.reinterpret(DType.F64), Order.descending());
    check(xs.map(x -> new Wide(x >> 60, x)), Order.ascending());
  }

  private <T> void check(Vec<T> needles, Order<T> order) {
    check(Sort.keys(p, needles.slice(0, SIZE - 100_000), order), needles, order);
  }

  /** In a graph, so that the host cannot learn the length first. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 14, 15, 16, 4_095})
  void aSelectionMayBeShorterThanTheTreeIsDeep(int count) {
    Vec<Long> needles = xs.map(x -> x >> 50);
    MutableVec<Long> found = p.allocate(DType.I64, SIZE);
    Consumer<Policy> search =
        g -> {
          Vec<Long> few = Select.where(g, Vec.range(SIZE), i -> i < count);
          Transform.copy(g, Search.lowerBound(g, few, needles, Order.ascending()), found);
        };
    try (Graph graph = LaunchLog.record(launches, () -> p.record(search))) {
      graph.replay();
      assertThat(launches).filteredOn(launch -> launch.kernel().startsWith("search")).hasSize(2);
      Vec<Long> expected = needles.map(x -> x < 0 ? 0 : Math.min(x, count));
      assertThat(Search.mismatch(p, found, expected).join()).isEqualTo(-1);
    }
  }

  private <T> void check(Vec<T> sorted, Vec<T> needles, Order<T> order) {
    Vec<Long> lower =
        LaunchLog.record(launches, () -> Search.lowerBound(p, sorted, needles, order));
    assertThat(launches).filteredOn(launch -> launch.kernel().startsWith("search")).hasSize(2);
    Vec<Long> upper = Search.upperBound(p, sorted, needles, order);
    Vec<T> view = p.copyOf(sorted.reversed()).reversed();
    Vec<Long> plain = LaunchLog.record(launches, () -> Search.lowerBound(p, view, needles, order));
    assertThat(launches).filteredOn(launch -> launch.kernel().startsWith("search")).hasSize(1);
    assertThat(Search.mismatch(p, lower, plain).join()).isEqualTo(-1);
    assertThat(Search.mismatch(p, upper, Search.upperBound(p, view, needles, order)).join())
        .isEqualTo(-1);
  }
}
