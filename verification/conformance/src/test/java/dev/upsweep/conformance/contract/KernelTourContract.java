package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.Alignment.ALIGNED;
import static dev.upsweep.conformance.contract.Alignment.MISALIGNED;
import static dev.upsweep.conformance.contract.Direction.ASCENDING;
import static dev.upsweep.conformance.contract.Direction.DESCENDING;
import static dev.upsweep.conformance.contract.FlagPattern.HALF;
import static dev.upsweep.testdata.Distribution.UNIFORM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.upsweep.Along;
import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.Histogram;
import dev.upsweep.Merge;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Pending;
import dev.upsweep.Reduce;
import dev.upsweep.Scan;
import dev.upsweep.Search;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.contract.Accumulators.BothWays;
import dev.upsweep.testdata.Distribution;
import dev.upsweep.testdata.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A short visit to every kernel family, precompiled and open, for slow tools such as {@code
 * compute-sanitizer}.
 */
public abstract class KernelTourContract extends Contract {
  /** A partial tile, whole tiles, and more than 32 tiles of 8,192 with a partial one. */
  private static final List<Integer> SIZES = List.of(37, 16_384, 33 * 8_192 + 77);

  static Stream<Arguments> stops() {
    List<Source<?>> sources =
        List.of(
            Source.whole(Storage.I32),
            Source.whole(Storage.F64),
            Source.stored(Storage.I16, MISALIGNED));
    return Stream.of(Primitive.values())
        .flatMap(primitive -> sources.stream().map(source -> arguments(primitive, source)));
  }

  @ParameterizedTest(name = "{0} of {1}")
  @MethodSource("stops")
  void primitives(Primitive primitive, Source<?> source) {
    for (int size : SIZES) {
      run(UNIFORM, size, (p, sample) -> primitive.check(p, source, sample));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "REDUCE", "SCAN", "SELECT"})
  void selections(Primitive primitive) {
    sweep(
        List.of(0, 37, 20_001), (p, sample) -> primitive.check(p, Selections.VIEWS.get(0), sample));
  }

  @ParameterizedTest
  @EnumSource(names = {"UNIFORM", "FEW_DISTINCT", "SMALL_RANGE"})
  void sortsWithPayloads(Distribution distribution) {
    for (int size : SIZES) {
      run(
          distribution,
          size,
          (p, sample) -> {
            Input<Float> words = Source.whole(Storage.F32).create(p, sample);
            Input<Long> longs = Source.whole(Storage.I64).create(p, sample);
            Checks.sortKeys(p, words, ASCENDING);
            Checks.sortPairs(p, words, words, DESCENDING);
            Checks.sortIndices(p, longs, ASCENDING);
          });
    }
  }

  @Test
  void wideTotalsOfNarrowItems() {
    Vec<Integer> distances = p.copyOf(Vec.tabulate(20_000, i -> (int) Math.abs(i - 9_001)));
    assertThat(Reduce.argMin(p, distances).join()).isEqualTo(9_001);
  }

  @Test
  void wideRecords() {
    Operator<BothWays> then = Operator.of(BothWays::then);
    sweep(
        List.of(37, 1_024, 40_001),
        (p, sample) -> {
          Input<BothWays> xs = Accumulators.BOTH_WAYS.create(p, sample);
          Checks.reduce(p, xs, BothWays.of(1), then);
          Checks.exclusiveScan(p, xs, BothWays.of(1), then);
          Checks.partition(p, xs, Checks.flags(p, HALF.generate(xs.size(), 1), ALIGNED));
        });
  }

  @Test
  void segmentsAndLines() {
    int[] counts = {0, 3, 16, 17, 0, 100, 256, 257, 1, 9_000, 17, 17, 17, 300};
    MutableVec<Integer> ones = p.copyOf(Vec.tabulate(IntStream.of(counts).sum(), i -> 1));
    assertThat(
            Reduce.segmented(p, ones, Segments.ofCounts(ints(counts)), 0, Ops.sum()).toIntArray())
        .isEqualTo(counts);
    assertThat(
            Reduce.segmented(p, ones.slice(0, 48 * 21), Segments.ofLength(48), 0, Ops.sum())
                .toIntArray())
        .containsOnly(48);
    assertThat(
            Reduce.segmented(p, ones.slice(0, 999), Segments.ofLength(3), 0, Ops.sum())
                .toIntArray())
        .containsOnly(3);
    assertThat(
            Reduce.segmented(p, ones.slice(0, 9_000), Segments.ofLength(4_500), 0, Ops.sum())
                .toIntArray())
        .containsOnly(4_500);
    for (int columns : List.of(3, 13)) {
      NdArray<Integer> array = NdArray.of(ones.slice(0, 2L * 275 * columns), 2, 275, columns);
      assertThat(Along.sum(p, array, 1).reshape(2L * columns).flat().toIntArray())
          .containsOnly(275);
      assertThat(Along.inclusiveScan(p, array, 1, Ops.sum()).flat().toIntArray())
          .isEqualTo(
              IntStream.range(0, 2 * 275 * columns).map(i -> i / columns % 275 + 1).toArray());
    }
  }

  @Test
  void sortsByMergingAndByIndices() {
    for (int size : SIZES) {
      Vec<Integer> xs = counting(size);
      assertThat(Sort.keys(p, xs.reversed(), Order.by(Keyless.INTS)).toIntArray())
          .isEqualTo(xs.toIntArray());
    }
    sweep(
        List.of(37, 20_001),
        (p, sample) -> Checks.sortKeys(p, Records.MIXED.create(p, sample), ASCENDING));
  }

  /** Enough longs to be finished in shared memory. */
  @Test
  void sortsLongSegmentsByRadix() {
    int size = (1 << 19) + 77;
    int[] offsets = {0, 0, 5, 300_000, size, size};
    long[] keys = new SplittableRandom(1).longs(size).toArray();
    long[] sorted =
        Sort.keys(p, Vec.of(keys), Segments.ofOffsets(Vec.of(offsets)), Order.ascending())
            .toLongArray();
    for (int s = 1; s < offsets.length; s++) {
      Arrays.sort(keys, offsets[s - 1], offsets[s]);
    }
    assertThat(Arrays.mismatch(sorted, keys)).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 12, 30, 500})
  void windows(int width) {
    int[] items = new SplittableRandom(width).ints(5_000).toArray();
    int[] sums = new int[items.length - width + 1];
    Arrays.setAll(sums, i -> Arrays.stream(items, i, i + width).sum());
    assertThat(Reduce.windows(p, Vec.of(items), width, Ops.sum()).toIntArray()).isEqualTo(sums);
  }

  @Test
  void searchesThroughATree() {
    Vec<Integer> xs = counting(SIZES.get(2));
    Vec<Long> found = Search.lowerBound(p, xs, xs, Order.ascending());
    assertThat(Search.mismatch(p, found, Vec.range(xs.size())).join()).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 300, 5_000, 150_001})
  void ranks(int length) {
    Segments rows = Segments.ofLength(length);
    Vec<Integer> xs = p.copyOf(Vec.tabulate(150_001, i -> (int) (i % length)));
    Vec<Long> wide = xs.cast(DType.I64);
    assertThat(Select.topK(p, xs, rows, 3, Order.descending()).keys().toIntArray())
        .startsWith(length - 1, length - 2, length - 3);
    assertThat(Reduce.quantiles(p, wide, rows, 0, 0.5).toDoubleArray())
        .startsWith(0, (length - 1) / 2.0);
  }

  @Test
  void sets() {
    for (int size : SIZES) {
      Vec<Integer> xs = counting(size);
      Vec<Integer> ends = Merge.symmetricDifference(p, xs, xs.map(x -> x + 2), Order.ascending());
      assertThat(ends.toIntArray()).containsExactly(0, 1, size, size + 1);
    }
  }

  @Test
  void manyBinsAndHotElements() {
    int size = 40_000;
    Vec<Integer> at = p.copyOf(Vec.tabulate(size, i -> i % 2 == 0 ? 0 : (int) i));
    for (int bins : new int[] {70_000, 1 << 20}) {
      assertThat(Histogram.even(p, at, bins, 0, bins).get(0)).isEqualTo(size / 2);
    }
    MutableVec<Integer> shorts = p.allocate(DType.I16, size);
    MutableVec<Long> longs = p.allocate(DType.I64, size);
    MutableVec<Float> floats = p.allocate(DType.F32, size);
    MutableVec<Integer> tickets = p.allocate(DType.I32, size);
    Transform.forEach(
        p,
        size,
        i -> {
          int k = at.get(i);
          Atomic.add(shorts, k, 1);
          Atomic.add(floats, k, 1f);
          Atomic.max(longs, k, Atomic.add(tickets, k, 1) + 1L);
        });
    assertThat(List.<Number>of(shorts.get(0), floats.get(0), longs.get(0)))
        .allMatch(count -> count.intValue() == size / 2);
  }

  @Test
  void wildIndicesTouchNoMemory() {
    MutableVec<Integer> table = counting(100);
    Pending gathered = Scan.inclusiveSum(p, table.gather(Vec.range(-50_000, 50_000, 7)));
    Pending written = Transform.forEach(p, 10_000, i -> table.set(1_000 * i, 0));
    assertThatIndexOutOfBoundsException().isThrownBy(gathered::await);
    assertThatIndexOutOfBoundsException().isThrownBy(written::await);
  }
}
