package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.upsweep.Cmp;
import dev.upsweep.Expand;
import dev.upsweep.Interop;
import dev.upsweep.Merge;
import dev.upsweep.MutableVec;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Reduce;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.testkit.OnPolicies;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes the calls that choose a path by size down each one, which their launches show. The radix
 * sort gives the expected results.
 */
@OnPolicies("cuda")
class MergePathsTest extends GpuPaths {
  /** On any card, the tiles of the first all run at once, and those of the second in many turns. */
  private static final int SHORT = 100_003;

  private static final int LONG = 60_000_011;

  private static final Cmp<Integer> BY_LOW_BITS = (a, b) -> (a & 0xffff) - (b & 0xffff);

  private <R> R watched(Supplier<R> call) {
    return LaunchLog.record(launches, call);
  }

  private Vec<Integer> scrambled(int size) {
    return p.copyOf(Vec.tabulate(size, i -> (int) ((i * i * 0x9E3779B97F4A7C15L) >>> 32)));
  }

  private Vec<Integer> radixSorted(Vec<Integer> xs) {
    return Sort.keys(p, xs, Order.byKey(x -> x & 0xffff));
  }

  @ParameterizedTest
  @CsvSource({SHORT + ", 2", LONG + ", 15"})
  void onlyALongSortHasLaunchesForEachPass(int size, int expected) {
    Vec<Integer> xs = scrambled(size);
    assertSame(watched(() -> Sort.keys(p, xs, Order.by(BY_LOW_BITS))), radixSorted(xs));
    assertThat(launches).hasSize(expected);
  }

  @Test
  void inAMiddlingSortABlockFindsTwoSplits() {
    Vec<Integer> xs = scrambled(4_000_037);
    assertSame(watched(() -> Sort.keys(p, xs, Order.by(BY_LOW_BITS))), radixSorted(xs));
    assertThat(launches.get(1).blocks()).isEqualTo((launches.get(0).blocks() + 1) / 2);
  }

  @Test
  void blocksTakeSeveralChunksOfEachPassInOneLaunch() {
    Vec<Integer> xs = scrambled(4_000_037);
    Vec<Integer> expected = radixSorted(xs);
    Segments one = Segments.ofLength(xs.size());
    for (int i = 0; i < 20; i++) {
      assertSame(watched(() -> Sort.keys(p, xs, one, Order.by(BY_LOW_BITS))), expected);
    }
    assertThat(launches).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({SHORT + ", 3", LONG + ", 16"})
  void soHasALongSortOfSegments(int size, int expected) {
    Vec<Integer> xs = scrambled(size);
    // Tiny segments, and then ever longer ones up to about a tenth of the items.
    Vec<Long> starts =
        Select.indices(
            p, Vec.tabulate(size, i -> i < size / 4 ? i % 13 == 0 : isRound(i - size / 4)));
    Segments segments =
        Segments.ofOffsets(p.copyOf(Vec.concat(starts, Vec.range(size, size + 1L, 1))));
    Vec<Long> keys =
        Vec.zip(Expand.segmentNumbers(p, xs, segments), xs, (s, x) -> (s << 16) | (x & 0xffff));
    assertSame(
        watched(() -> Sort.keys(p, xs, segments, Order.by(BY_LOW_BITS))),
        Sort.pairs(p, keys, xs, Order.ascending()).values());
    assertThat(launches)
        .filteredOn(launch -> launch.kernel().startsWith("merge_sort"))
        .hasSize(expected);
  }

  private static boolean isRound(long i) {
    return Long.numberOfLeadingZeros(i) + Long.numberOfTrailingZeros(i) >= Long.SIZE - 4;
  }

  @ParameterizedTest
  @ValueSource(ints = {SHORT, 4_000_037, LONG})
  void wildOffsetsAndErraticOrdersFailAndLeaveTheStreamWorking(int size) {
    Vec<Integer> xs = scrambled(size);
    Segments wild = Segments.ofOffsets(xs.slice(0, 50_000).map(x -> (x >>> 1) % size));
    Order<Integer> erratic = Order.by((a, b) -> (a * 31 + b * 17) % 3 - 1);
    assertThatIllegalArgumentException().isThrownBy(Sort.keys(p, xs, erratic)::await);
    assertThatIllegalArgumentException()
        .isThrownBy(Sort.keys(p, xs, wild, Order.ascending())::await);
    assertThatIllegalArgumentException()
        .isThrownBy(Reduce.segmented(p, xs, wild, 0, Ops.sum())::await);
    assertThat(Reduce.segmented(p, xs, Segments.ofLength(size), 0, Ops.sum()).toIntArray())
        .containsExactly(Reduce.sum(p, xs).join());
  }

  @ParameterizedTest
  @CsvSource({SHORT + ", 1", "20000003, 2", "200000033, 2"})
  void onlyALongMergeHasALaunchToCutIt(int size, int expected) {
    Vec<Integer> xs = scrambled(size);
    Vec<Integer> a = radixSorted(xs.slice(0, size / 3));
    Vec<Integer> b = radixSorted(xs.slice(size / 3, size));
    assertSame(watched(() -> Merge.keys(p, a, b, Order.by(BY_LOW_BITS))), radixSorted(xs));
    assertThat(launches).hasSize(expected);
    assertSame(Merge.union(p, a, a, Order.by(BY_LOW_BITS)), a);
  }

  @ParameterizedTest
  @CsvSource({"7, segmented_reduce", "1000, select"})
  void theTopComesFromBlocksOrASample(int k, String family) {
    Vec<Integer> xs = scrambled(3_000_017);
    assertTop(xs, k, Order.by(BY_LOW_BITS), family);
  }

  private <T> void assertTop(Vec<T> xs, int k, Order<T> order, String family) {
    assertSame(
        watched(() -> Select.topK(p, xs, k, order)).values(),
        Sort.indices(p, xs, order).slice(0, k));
    assertThat(launches).anyMatch(launch -> launch.kernel().startsWith(family));
  }

  @Test
  void offsetsAreCheckedOnceUnlessOtherCodeHasTheirAddress() {
    Vec<Integer> xs = scrambled(9);
    MutableVec<Integer> offsets = p.copyOf(Vec.of(new int[] {0, 2, 9}));
    Segments segments = Segments.ofOffsets(offsets);
    Supplier<Integer> launchesOfASum =
        () -> {
          watched(() -> Reduce.segmented(p, xs, segments, 0, Ops.sum())).await();
          return launches.size();
        };
    assertThat(launchesOfASum.get()).isEqualTo(2);
    assertThat(launchesOfASum.get()).isEqualTo(1);
    assertThat(Interop.address(offsets)).isNotZero();
    assertThat(launchesOfASum.get()).isEqualTo(2);
  }
}
