package dev.upsweep.conformance.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Launch;
import dev.upsweep.MutableVec;
import dev.upsweep.Ops;
import dev.upsweep.Pairs;
import dev.upsweep.Partition;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scan;
import dev.upsweep.Scope;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Thirds;
import dev.upsweep.Vec;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Each kind of kernel whose tiles exchange totals, beside the CPU, with the row that it ran on. On
 * a GPU there are enough tiles that blocks take several each, and the totals fill three levels.
 */
@OnPolicies({"cuda", "rehearsal"})
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class RelayPathsTest {
  private record Wide(long low, long high) {}

  /** The keys have stretches of single items, of short runs, and of runs longer than a tile. */
  private record Data(Vec<Integer> keys, Vec<Float> values) {
    static Data on(Policy p, long size) {
      return new Data(
          p.copyOf(Vec.tabulate(size, i -> (int) (i / lengthOfRuns(i)))),
          p.copyOf(Vec.tabulate(size, i -> 1e9f / ((int) (i * 2_654_435_761L) + 0.5f))));
    }

    static long lengthOfRuns(long i) {
      long stretch = i / 100_000 % 3;
      return stretch == 0 ? 1 : stretch == 1 ? 13 : 30_000;
    }
  }

  private static List<Vec<?>> both(Pairs<?, ?> pairs) {
    return List.of(pairs.keys(), pairs.values());
  }

  private static long size(Policy p) {
    return p.name().startsWith("cuda") ? 11_000_003 : 20_003;
  }

  /** Returns the call's one launch. */
  private static Launch check(Scope p, String row, BiFunction<Policy, Data, List<Vec<?>>> call) {
    Data data = Data.on(p, size(p));
    List<Launch> launches = new ArrayList<>();
    List<Vec<?>> found = LaunchLog.record(launches, () -> call.apply(p, data));
    assertThat(launches).extracting(Launch::kernel).containsExactly(row);
    try (Scope cpu = Policy.cpu().scope()) {
      List<Vec<?>> expected = call.apply(cpu, Data.on(cpu, size(p)));
      for (int i = 0; i < found.size(); i++) {
        assertThat(found.get(i).size()).isEqualTo(expected.get(i).size());
        Vec<Boolean> same = Vec.zip(found.get(i), expected.get(i), (a, b) -> a.equals(b));
        assertThat(Reduce.all(p, same).join()).as("result %d of %s", i, row).isTrue();
      }
    }
    return launches.get(0);
  }

  @Test
  void blocksTakeSeveralTiles(Scope p) {
    Launch scan = check(p, "scan_sum_f32", (q, in) -> List.of(Scan.exclusiveSum(q, in.values())));
    Launch select =
        check(p, "select_w1", (q, in) -> List.of(Select.where(q, in.values(), x -> x < 0.7f)));
    if (p.name().startsWith("cuda")) {
      // No tile has more than 12,288 items.
      assertThat(List.of(scan, select)).allMatch(launch -> launch.blocks() * 12_288 < size(p));
    }
  }

  @Test
  void openScans(Scope p) {
    check(p, "scan_w2", (q, in) -> List.of(Scan.inclusiveSum(q, in.values().map(x -> x / 3.0))));
    check(
        p,
        "segmented_scan_w1",
        (q, in) -> List.of(Scan.inclusive(q, in.values(), Segments.ofRuns(in.keys()), Ops.sum())));
  }

  @Test
  void wideTotalsOfNarrowItemsTakeLargerTiles(Scope p) {
    check(
        p, "reduce_w2_widening", (q, in) -> List.of(Reduce.sum(q, in.values().map(x -> x / 3.0))));
  }

  @Test
  void narrowKeysArePacked(Scope p) {
    check(p, "packed_runs_w1", (q, in) -> both(Select.runLengths(q, in.keys())));
    check(
        p, "packed_runs_w1", (q, in) -> both(Reduce.byRuns(q, in.keys(), in.values(), Ops.sum())));
    check(
        p,
        "packed_runs_w2",
        (q, in) ->
            both(
                Reduce.byRuns(q, in.keys().map(k -> k * -5_000_000_001L), in.values(), Ops.sum())));
  }

  @Test
  void wideKeysAreFetched(Scope p) {
    check(
        p,
        "fetched_runs_w1",
        (q, in) -> {
          Pairs<Wide, Float> totals =
              Reduce.byRuns(q, in.keys().map(k -> new Wide(7, k)), in.values(), Ops.sum());
          return List.of(totals.keys().map(Wide::high), totals.values());
        });
  }

  @Test
  void uniqueByKeySelectsStoredValues(Scope p) {
    check(p, "select_w2", (q, in) -> both(Select.uniqueByKey(q, in.keys(), in.values())));
  }

  @Test
  void uniqueByKeyComputesOnlyTheValuesThatItKeeps(Scope p) {
    check(
        p,
        "fetched_runs_w1",
        (q, in) -> {
          Vec<Long> indices = Vec.range(size(p));
          return both(
              Select.uniqueByKey(
                  q, indices.map(i -> (int) (i / 2)), indices.map(i -> 9 / (int) (1 - i % 2))));
        });
  }

  /** A call has its epoch before it compiles, so another thread's later epochs overtake it. */
  @Test
  void threadsLaunchOutOfTheOrderOfTheirEpochs(Scope p) {
    Vec<Integer> ones = p.copyOf(Vec.tabulate(20_000, i -> 1));
    Segments halves = Segments.ofLength(10_000);
    Runnable sum =
        () -> {
          try (MutableVec<Integer> totals = Reduce.segmented(p, ones, halves, 0, Ops.sum())) {
            assertThat(totals.toIntArray()).containsExactly(10_000, 10_000);
          }
        };
    sum.run();
    AtomicBoolean isOver = new AtomicBoolean();
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(
            () -> {
              while (!isOver.get()) {
                sum.run();
              }
            });
    try {
      for (int factor = 2; factor < 50; factor++) {
        int k = factor;
        assertThat(Reduce.segmented(p, ones.map(x -> x * k), halves, 0, Ops.sum()).toIntArray())
            .containsExactly(10_000 * k, 10_000 * k);
      }
    } finally {
      isOver.set(true);
      other.join();
    }
  }

  @Test
  void aPartitionIsOneLaunch(Scope p) {
    check(
        p,
        "partition_w1",
        (q, in) -> List.of(Partition.where(q, in.values(), x -> x < 0).values()));
    check(
        p,
        "three_way_w1",
        (q, in) -> {
          Thirds<Float> thirds = Partition.threeWay(q, in.values(), x -> x < -1, x -> x < 1);
          return List.of(thirds.first(), thirds.second(), thirds.rest());
        });
  }
}
