package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.upsweep.DType;
import dev.upsweep.Launch;
import dev.upsweep.Order;
import dev.upsweep.Pairs;
import dev.upsweep.Segments;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.testkit.OnPolicies;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments that the radix sort takes together, beside a sort of each one alone. */
@OnPolicies("cuda")
class LongSegmentsTest extends GpuPaths {
  private static final int SWEPT = 700_001;
  private static final int FINISHED = 9_000_011;

  private Vec<Long> scrambled(int size) {
    return p.copyOf(Vec.tabulate(size, i -> Long.rotateLeft(i * i * 0x9E3779B97F4A7C15L, 7)));
  }

  /** Empty segments at both ends and within, tiny ones, and one of whole windows. */
  private static long[] offsets(long size) {
    return new long[] {0, 0, 1, 8_192, 24_576, 24_576, size / 3, size - 5, size, size};
  }

  @ParameterizedTest
  @ValueSource(ints = {SWEPT, FINISHED})
  void evenKeys(int size) {
    Vec<Long> xs = scrambled(size);
    check(p.copyOf(xs.cast(DType.I32)), offsets(size), Order.ascending());
    check(xs, offsets(size), Order.descending());
    check(xs.reinterpret(DType.F64), offsets(size), Order.ascending());
  }

  @ParameterizedTest
  @ValueSource(ints = {SWEPT, FINISHED})
  void bytesThatVaryInOneSegmentOrInNone(int size) {
    Vec<Long> xs = scrambled(size);
    long edge = size / 3;
    long[] offsets = {0, edge, size};
    check(Vec.tabulate(size, i -> i < edge ? 7 : -9), offsets, Order.ascending());
    check(Vec.tabulate(size, i -> i < edge ? xs.get(i) : 5L), offsets, Order.ascending());
    check(xs.map(x -> (int) (x >>> 50)), offsets, Order.descending());
  }

  @Test
  void aGroupEndsWithItsSegment() {
    Vec<Long> xs = scrambled(FINISHED);
    // The last keys of the first segment and the first of the second have the same high bytes.
    long edge = 4_000_000;
    Vec<Integer> keys =
        Vec.tabulate(
            FINISHED,
            i -> {
              int x = (int) (xs.get(i) >>> 20) >>> 1;
              return i % 2_000 == 0 ? x & 0xffff : i < edge ? ~x : x;
            });
    check(p.copyOf(keys), new long[] {0, edge, FINISHED}, Order.ascending());
  }

  @Test
  void segmentsOfOneLengthAndKeysThatAreComputed() {
    Vec<Long> xs = scrambled(FINISHED);
    int length = 100_003;
    Order<Long> order = Order.byKey(x -> (int) (x >> 44));
    Vec<Long> sorted = byRadix(() -> Sort.keys(p, xs, Segments.ofLength(length), order));
    LongStream.iterate(0, from -> from < FINISHED, from -> from + length)
        .forEach(
            from -> {
              long to = Math.min(from + length, FINISHED);
              assertSame(sorted.slice(from, to), Sort.keys(p, xs.slice(from, to), order));
            });
  }

  @Test
  void wildOffsetsFail() {
    Vec<Long> xs = scrambled(SWEPT);
    Segments wild = Segments.ofOffsets(Vec.of(new int[] {0, 600_000, 5, Integer.MAX_VALUE, 9}));
    assertThatIllegalArgumentException()
        .isThrownBy(byRadix(() -> Sort.keys(p, xs, wild, Order.ascending()))::await);
  }

  private <K> void check(Vec<K> xs, long[] offsets, Order<K> order) {
    Segments segments = Segments.ofOffsets(Vec.of(offsets));
    Vec<Long> indices = Vec.range(xs.size());
    Vec<K> keys = byRadix(() -> Sort.keys(p, xs, segments, order));
    Pairs<K, Long> pairs = byRadix(() -> Sort.pairs(p, xs, indices, segments, order));
    assertSame(keys, pairs.keys());
    for (int s = 0; s + 1 < offsets.length; s++) {
      long from = offsets[s];
      long to = offsets[s + 1];
      Pairs<K, Long> alone = Sort.pairs(p, xs.slice(from, to), indices.slice(from, to), order);
      assertSame(keys.slice(from, to), alone.keys());
      assertSame(pairs.values().slice(from, to), alone.values());
    }
  }

  private <R> R byRadix(Supplier<R> call) {
    R result = LaunchLog.record(launches, call);
    assertThat(launches).extracting(Launch::kernel).contains("sort_bound");
    return result;
  }
}
