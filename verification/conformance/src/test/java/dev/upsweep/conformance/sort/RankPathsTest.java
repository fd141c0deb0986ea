package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DType;
import dev.upsweep.Launch;
import dev.upsweep.Order;
import dev.upsweep.Pairs;
import dev.upsweep.Reduce;
import dev.upsweep.Scope;
import dev.upsweep.Search;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.testkit.OnPolicies;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes the selection kernels down each path, which their launches show. Sorts give the expected
 * results.
 */
@OnPolicies("cuda")
class RankPathsTest extends GpuPaths {
  private static final double[] FRACTIONS = {0, 0.001, 0.25, 0.5, 0.75, 0.9, 0.99999, 1};

  /** Makes a call, whose launches of the selection kernels must be of these stages. */
  private <R> R through(String stages, Supplier<R> call) {
    R result = LaunchLog.record(launches, call);
    assertThat(
            launches.stream()
                .map(Launch::kernel)
                .filter(kernel -> kernel.startsWith("rank_"))
                .map(kernel -> kernel.split("_", -1)[1])
                .collect(Collectors.joining(" ")))
        .matches(stages);
    return result;
  }

  /** Scrambled, rising, equal, few and skewed. None is aligned. */
  private List<Vec<Integer>> inputs(int size) {
    return IntStream.range(0, 5)
        .<Vec<Integer>>mapToObj(
            kind -> p.copyOf(Vec.tabulate(size + 1, i -> item(kind, i))).slice(1, size + 1))
        .toList();
  }

  private static int item(int kind, long i) {
    int hash = (int) ((i * i * 0x9E3779B97F4A7C15L) >>> 32);
    if (kind < 3) {
      return kind == 0 ? hash : kind == 1 ? (int) i - 1_000 : -7;
    }
    return kind == 3 ? hash >> 30 : hash >>> (hash >>> 8);
  }

  private static long[] everyMultiple(int size, int length) {
    return LongStream.rangeClosed(0, (size - 1) / length + 1)
        .map(s -> Math.min(s * length, size))
        .toArray();
  }

  private <T> void assertTop(
      Vec<T> xs, Segments segments, long[] offsets, int k, Order<T> order, String stages) {
    long[] best =
        IntStream.range(1, offsets.length)
            .boxed()
            .flatMapToLong(
                s -> LongStream.range(offsets[s - 1], Math.min(offsets[s - 1] + k, offsets[s])))
            .toArray();
    try (Scope q = p.scope()) {
      Pairs<T, Long> top = through(stages, () -> Select.topK(q, xs, segments, k, order));
      Pairs<T, Long> sorted = Sort.pairs(q, xs, Vec.range(xs.size()), segments, order);
      Vec<Long> places = q.copyOf(Vec.of(best));
      assertThat(Search.mismatch(q, top.values(), sorted.values().gather(places)).join())
          .isEqualTo(-1);
      assertThat(Search.mismatch(q, top.keys(), sorted.keys().gather(places)).join()).isEqualTo(-1);
    }
  }

  private void assertTops(int size, Segments segments, long[] offsets, int k, String stages) {
    List<Vec<Integer>> inputs = inputs(size);
    for (Vec<Integer> xs : inputs) {
      assertTop(xs, segments, offsets, k, Order.descending(), stages);
      assertTop(xs.map(x -> x * 0x1_0000_0003L), segments, offsets, k, Order.ascending(), stages);
    }
    Vec<Float> withNans = inputs.get(0).reinterpret(DType.F32);
    assertTop(withNans, segments, offsets, k, Order.descending(), stages);
  }

  private void assertQuantiles(
      int size, Segments segments, long[] offsets, double[] fractions, String stages) {
    for (Vec<Integer> xs : inputs(size)) {
      double[] found =
          through(stages, () -> Reduce.quantiles(p, xs, segments, fractions)).toDoubleArray();
      int[] sorted = Sort.keys(p, xs, segments, Order.ascending()).toIntArray();
      double[] expected = new double[(offsets.length - 1) * fractions.length];
      Arrays.setAll(
          expected,
          q -> {
            int s = q / fractions.length;
            return quantile(sorted, offsets[s], offsets[s + 1], fractions[q % fractions.length]);
          });
      assertThat(found).isEqualTo(expected);
    }
  }

  private static double quantile(int[] sorted, long start, long end, double fraction) {
    if (start == end) {
      return Double.NaN;
    }
    double position = fraction * (double) (end - start - 1);
    double weight = position - Math.floor(position);
    double lower = sorted[(int) start + (int) position];
    double upper = sorted[(int) start + (int) Math.ceil(position)];
    return weight < 0.5 ? lower + (upper - lower) * weight : upper - (upper - lower) * (1 - weight);
  }

  @ParameterizedTest
  @CsvSource({
    "200000, 100, 7, warps",
    "1000000, 255, 300, warps",
    "1100000, 1024, 32, warps",
    "4100000, 4001, 32, warps",
    "1100000, 1025, 129, blocks",
    "100000, 9001, 2048, blocks",
    "20000000, 20001, 64, blocks",
    "1000000, 300001, 1000, aim sieve blocks",
    "9000001, 9000001, 2048, aim sieve aim sieve blocks"
  })
  void theTopOfRows(int size, int length, int k, String stages) {
    assertTops(size, Segments.ofLength(length), everyMultiple(size, length), k, stages);
  }

  @ParameterizedTest
  @CsvSource({
    "250000, 2000, warps",
    "100000, 5001, blocks",
    "20000000, 20001, blocks",
    "9000001, 4000001, aim sieve aim sieve blocks"
  })
  void quantilesOfRows(int size, int length, String stages) {
    assertQuantiles(
        size, Segments.ofLength(length), everyMultiple(size, length), FRACTIONS, stages);
  }

  @Test
  void segmentsOfEveryLengthTakeEveryStage() {
    long[] offsets =
        LongStream.rangeClosed(0, 2_000)
            .map(s -> s == 0 ? 0 : s == 900 ? 4_000_000 : s % 100 == 1 ? 31 * s : s % 7 * s % 600)
            .toArray();
    Arrays.parallelPrefix(offsets, Long::sum);
    int size = (int) offsets[offsets.length - 1];
    Segments segments = Segments.ofOffsets(p.copyOf(Vec.of(offsets)));
    assertTops(size, segments, offsets, 20, "(aim sieve )+warps blocks");
    assertQuantiles(size, segments, offsets, new double[] {0.3, 1}, "(aim sieve )+warps blocks");
  }

  @ParameterizedTest
  @CsvSource({"134217727, (aim sieve )+blocks", "134217728, ''"})
  void veryManyKeysAreNotCopied(long size, String stages) {
    Vec<Integer> xs = Vec.tabulate(size, i -> i == size - 9 ? 0 : 1).cast(DType.U8);
    assertThat(through(stages, () -> Select.topK(p, xs, 3, Order.ascending())).values().toList())
        .containsExactly(size - 9, 0L, 1L);
  }

  /** The place that rank_source.cuh samples, in a stretch of a whole vector. */
  private static int sampled(int stretch, int stretches, int size) {
    int hash = (stretch + size) * 0x9e3779b9;
    hash = (hash ^ (hash >>> 15)) * 0x85ebca6b;
    return (int)
        (((long) stretch * size + ((Integer.toUnsignedLong(hash) * size) >>> 32)) / stretches);
  }

  /** If all that is sampled is low, bands lack their ranks. If it is high, they do not fit. */
  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void samplesThatMisleadLoseNothing(int side) {
    int size = 200_003;
    int[] items = new int[size];
    Arrays.setAll(items, i -> item(0, i) >> 4);
    for (int stretches : new int[] {2_048, 4_096, 16_384}) {
      for (int stretch = 0; stretch < stretches; stretch++) {
        items[sampled(stretch, stretches, size)] = side * ((1 << 30) + stretch);
      }
    }
    Vec<Integer> xs = p.copyOf(Vec.of(items));
    Arrays.sort(items);
    assertThat(through("aim sieve blocks", () -> Select.topK(p, xs, 2_000, Order.ascending())))
        .extracting(top -> top.keys().toIntArray())
        .isEqualTo(Arrays.copyOf(items, 2_000));
    for (int n : new int[] {0, size / 2, size - 1}) {
      assertThat(through("aim sieve blocks", () -> Select.nth(p, xs, n, Order.ascending())).join())
          .isEqualTo(items[n]);
    }
  }
}
