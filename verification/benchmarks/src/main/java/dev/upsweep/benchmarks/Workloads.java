package dev.upsweep.benchmarks;

import static dev.upsweep.DType.BOOL;
import static dev.upsweep.DType.F32;
import static dev.upsweep.DType.F64;
import static dev.upsweep.DType.I32;
import static dev.upsweep.DType.I64;
import static dev.upsweep.benchmarks.Input.BELOW_SIZE;
import static dev.upsweep.benchmarks.Input.CAPPED;
import static dev.upsweep.benchmarks.Input.COIN;
import static dev.upsweep.benchmarks.Input.COUNTING;
import static dev.upsweep.benchmarks.Input.GAUSSIAN;
import static dev.upsweep.benchmarks.Input.GROUPS;
import static dev.upsweep.benchmarks.Input.NARROW;
import static dev.upsweep.benchmarks.Input.PERMUTATION;
import static dev.upsweep.benchmarks.Input.RUNS;
import static dev.upsweep.benchmarks.Input.SMALL_WHOLE;
import static dev.upsweep.benchmarks.Input.UNIFORM;
import static dev.upsweep.benchmarks.Target.NONE;
import static dev.upsweep.benchmarks.Target.PAR;
import static dev.upsweep.benchmarks.Target.ratio;
import static dev.upsweep.benchmarks.Workload.Trial.checked;
import static dev.upsweep.benchmarks.Workload.Trial.timed;

import dev.upsweep.DType;
import dev.upsweep.Expand;
import dev.upsweep.Histogram;
import dev.upsweep.Merge;
import dev.upsweep.MutableVec;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Partition;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Result;
import dev.upsweep.Scan;
import dev.upsweep.Scatter;
import dev.upsweep.Search;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Vec;
import dev.upsweep.Warp;
import dev.upsweep.benchmarks.Workload.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The table of workloads: each one's label, keys, target, call and answer. */
final class Workloads {
  private static final Order<Integer> UP = Order.ascending();
  private static final int THIRD = Integer.MAX_VALUE / 3;
  private static final int SAMPLE_BITS = 20;
  private static final int SAMPLE_LIMIT = 1 << (SAMPLE_BITS - 1);
  private static final int TOP = 1000;
  private static final int WARP = 32;

  private final List<Workload> table = new ArrayList<>();

  private Workloads() {}

  static List<Workload> all() {
    Workloads all = new Workloads();
    all.reductionsAndScans();
    all.selections();
    all.sorts();
    all.runs();
    all.segments();
    all.merges();
    all.searches();
    all.histograms();
    all.scatters();
    all.warps();
    return List.copyOf(all.table);
  }

  static Workload named(String label) {
    return all().stream().filter(one -> one.label().equals(label)).findFirst().orElseThrow();
  }

  private void add(String label, Input input, Target target, Function<Data, Trial> prepare) {
    table.add(new Workload(label, input, target, prepare));
  }

  private void reductionsAndScans() {
    Target sum = ratio(0.98).withBandwidth(0.95).withScratch(0.01);
    add("sum i32", UNIFORM, sum, timing(I32, Reduce::sum, xs -> Baseline.sum(xs.toIntArray())));
    add(
        "sum f32",
        SMALL_WHOLE,
        sum,
        timing(F32, Reduce::sum, xs -> Baseline.sum(xs.toFloatArray())));
    add(
        "sum f64",
        SMALL_WHOLE,
        sum,
        timing(F64, Reduce::sum, xs -> Baseline.sum(xs.toDoubleArray())));
    add("argMin", UNIFORM, PAR, ofKeys(Reduce::argMin, Answers::argMin));
    Target scan = ratio(1.1).withScratch(0.01);
    add(
        "scan i32",
        UNIFORM,
        scan,
        timing(I32, Scan::inclusiveSum, xs -> Baseline.scan(xs.toIntArray())));
    add(
        "scan f32",
        SMALL_WHOLE,
        scan,
        timing(F32, Scan::inclusiveSum, xs -> Baseline.scan(xs.toFloatArray())));
    add(
        "scan i64",
        UNIFORM,
        scan,
        timing(I64, Scan::inclusiveSum, xs -> Baseline.scan(xs.toLongArray())));
    add(
        "adjacent difference",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> p.copyOf(xs.adjacentDifference((a, b) -> a - b)),
            xs -> Checksum.of(xs.length, i -> i == 0 ? xs[0] : xs[i] - xs[i - 1])));
  }

  private void selections() {
    Target select = ratio(1.15).withScratch(0.01);
    Function<Vec<Integer>, Baseline> kept = xs -> Baseline.selectNegative(xs.toIntArray());
    add("select flagged", UNIFORM, select, flagged(Select::flagged, kept));
    add(
        "select where",
        UNIFORM,
        select,
        timing(I32, (p, xs) -> Select.where(p, xs, x -> x < 0), kept));
    Target partition = ratio(1).withScratch(0.01);
    Function<Vec<Integer>, Baseline> split = xs -> Baseline.partitionNegative(xs.toIntArray());
    add("partition flagged", UNIFORM, partition, flagged(Partition::flagged, split));
    add(
        "partition where",
        UNIFORM,
        partition,
        timing(I32, (p, xs) -> Partition.where(p, xs, x -> x < 0), split));
    add(
        "partition three ways",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> Partition.threeWay(p, xs, x -> x < -THIRD, x -> x < THIRD),
            xs -> Answers.threeWay(xs, -THIRD, THIRD)));
  }

  private void sorts() {
    Function<Data, Trial> longs = timing(I64, Sort::keys, xs -> Baseline.sort(xs.toLongArray()));
    add(
        "sort i32",
        UNIFORM,
        ratio(1.5).withScratch(1.1),
        timing(I32, Sort::keys, xs -> Baseline.sort(xs.toIntArray())));
    add(
        "sort f32 Gaussian",
        GAUSSIAN,
        PAR,
        ofKeys((p, bits) -> Sort.keys(p, bits.reinterpret(F32)), Answers::sortAsFloats));
    add("sort i64", UNIFORM, ratio(2.5).withScratch(1.1), longs);
    add("sort i64 narrow", NARROW, ratio(2.5).withScratch(1.1), longs);
    add("sort i64 narrow, hinted", NARROW, NONE, longs);
    add(
        "sort pairs",
        UNIFORM,
        ratio(1.15).withScratch(1.1),
        d -> {
          Vec<Integer> keys = d.keys();
          Vec<Integer> values = d.ints(COUNTING);
          return timed(
              () -> Sort.pairs(d.policy, keys, values, UP),
              () -> Baseline.sortWithIndices(keys.toIntArray()));
        });
    add(
        "sort pairs i64",
        UNIFORM,
        ratio(1.8),
        d -> {
          Vec<Long> keys = d.keys(I64);
          Vec<Integer> values = d.ints(COUNTING);
          return checked(
              () -> Sort.pairs(d.policy, keys, values, Order.ascending()),
              () -> Answers.top(keys.toLongArray(), d.size));
        });
    add(
        "sort by comparator",
        UNIFORM,
        ratio(1.2),
        ofKeys(
            (p, xs) -> Sort.keys(p, xs, Order.by(Integer::compare)),
            xs -> Answers.sortByKey(xs, x -> x)));
    add(
        "sort of fractions",
        UNIFORM,
        ratio(1.3),
        ofKeys(
            (p, xs) -> Sort.keys(p, xs, Order.by(Workloads::compareFractions)),
            xs -> Answers.sort(xs, Workloads::compareFractions)));
    add(
        "sort by key",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> Sort.keys(p, xs, Order.byKey(Workloads::scrambled)),
            xs -> Answers.sortByKey(xs, Workloads::scrambled)));
    add(
        "top " + TOP,
        UNIFORM,
        ratio(1),
        ofKeys(
            (p, xs) -> Select.topK(p, xs, TOP, UP),
            xs -> Answers.top(IntStream.of(xs).asLongStream().toArray(), TOP)));
  }

  /** An item is its high half over one more than its low half. No product overflows. */
  private static int compareFractions(int a, int b) {
    return Integer.compare((a >> 16) * ((b & 0xffff) + 1), (b >> 16) * ((a & 0xffff) + 1));
  }

  private static int scrambled(int x) {
    return x * 0x9E3779B1;
  }

  private void runs() {
    Target runs = ratio(1.1);
    add(
        "reduce by runs i32",
        RUNS,
        runs,
        ofPairs(
            SMALL_WHOLE,
            (p, keys, xs) -> Reduce.byRuns(p, keys, xs, Ops.sum()),
            (keys, xs) -> Answers.byRuns(keys, xs, Integer::sum, x -> x)));
    add(
        "reduce by runs f32",
        RUNS,
        runs,
        d -> {
          Vec<Integer> keys = d.keys();
          Vec<Float> xs = d.of(F32, SMALL_WHOLE);
          return checked(
              () -> Reduce.byRuns(d.policy, keys, xs, Ops.sum()),
              () ->
                  Answers.byRuns(
                      keys.toIntArray(),
                      SMALL_WHOLE.hostInts(d.size),
                      Integer::sum,
                      Float::floatToRawIntBits));
        });
    add("unique", RUNS, runs, ofKeys(Select::unique, Answers::unique));
    add(
        "unique by key",
        RUNS,
        PAR,
        ofPairs(
            COUNTING,
            Select::uniqueByKey,
            (keys, xs) -> Answers.byRuns(keys, xs, (first, x) -> first, x -> x)));
    add("run lengths", RUNS, runs, ofKeys(Select::runLengths, Answers::runLengths));
    add(
        "reduce grouped",
        GROUPS,
        PAR,
        ofPairs(
            SMALL_WHOLE,
            (p, keys, xs) -> Reduce.grouped(p, keys, xs, Ops.sum()),
            Answers::grouped));
    add(
        "group i64",
        GROUPS,
        PAR,
        d -> {
          Vec<Long> keys = d.keys(I64);
          return checked(
              () -> Partition.group(d.policy, keys), () -> Answers.group(keys.toLongArray()));
        });
  }

  private void segments() {
    for (Lengths lengths : Lengths.values()) {
      add(
          "segmented reduce, " + lengths.label,
          UNIFORM,
          segmentedTarget(lengths),
          segmented(
              lengths,
              (p, xs, segments) -> Reduce.segmented(p, xs, segments, 0, Ops.sum()),
              Answers::segmentSums));
    }
    for (int length : new int[] {16, 100}) {
      add(
          "segmented reduce, rows of " + length,
          UNIFORM,
          PAR,
          d -> {
            int rows = d.size / length;
            Vec<Integer> xs = d.keys().slice(0, (long) rows * length);
            return checked(
                () -> Reduce.segmented(d.policy, xs, Segments.ofLength(length), 0, Ops.sum()),
                () ->
                    Answers.segmentSums(
                        xs.toIntArray(),
                        IntStream.rangeClosed(0, rows).map(row -> row * length).toArray()));
          });
    }
    for (Lengths lengths : Lengths.values()) {
      add(
          "segmented sort, " + lengths.label,
          UNIFORM,
          segmentedTarget(lengths),
          segmented(
              lengths, (p, xs, segments) -> Sort.keys(p, xs, segments, UP), Answers::segmentSort));
    }
    add(
        "segmented scan",
        RUNS,
        PAR,
        ofPairs(
            SMALL_WHOLE,
            (p, keys, xs) -> Scan.inclusive(p, xs, Segments.ofRuns(keys), Ops.sum()),
            (keys, xs) -> Answers.scan(xs, i -> keys[i] != keys[i - 1])));
    add(
        "expand",
        UNIFORM,
        PAR,
        d -> {
          int[] offsets = Lengths.TINY.offsets(d.size);
          Segments segments = Segments.ofOffsets(d.resident(Vec.of(offsets)));
          return checked(
              () -> Expand.segmentNumbers(d.policy, Vec.range(d.size), segments),
              () -> Answers.segmentNumbers(offsets));
        });
  }

  private static Target segmentedTarget(Lengths lengths) {
    return lengths == Lengths.TINY || lengths == Lengths.ZIPF ? ratio(3) : PAR;
  }

  private void merges() {
    add("merge keys", UNIFORM, PAR, ofHalves((p, a, b) -> Merge.keys(p, a, b, UP), Integer::sum));
    add(
        "merge pairs",
        UNIFORM,
        PAR,
        d -> {
          List<Vec<Integer>> keys = d.sortedHalves();
          Vec<Integer> xs = d.ints(COUNTING);
          return checked(
              () ->
                  Merge.pairs(d.policy, keys.get(0), d.half(xs, 0), keys.get(1), d.half(xs, 1), UP),
              () ->
                  Answers.top(
                      Vec.concat(keys.get(0), keys.get(1)).cast(I64).toLongArray(), d.size));
        });
    add("set union", BELOW_SIZE, PAR, ofHalves((p, a, b) -> Merge.union(p, a, b, UP), Math::max));
    add(
        "set intersection",
        BELOW_SIZE,
        PAR,
        ofHalves((p, a, b) -> Merge.intersection(p, a, b, UP), Math::min));
    add(
        "set difference",
        BELOW_SIZE,
        PAR,
        ofHalves((p, a, b) -> Merge.difference(p, a, b, UP), (a, b) -> Math.max(0, a - b)));
    add(
        "symmetric difference",
        BELOW_SIZE,
        PAR,
        ofHalves((p, a, b) -> Merge.symmetricDifference(p, a, b, UP), (a, b) -> Math.abs(a - b)));
  }

  /** The last three have to read everything, since what they look for is at the end or absent. */
  private void searches() {
    add(
        "search lower bound",
        UNIFORM,
        PAR,
        d -> {
          Vec<Integer> keys = d.keys();
          Vec<Integer> sorted = Sort.keys(d.policy, keys);
          Vec<Integer> needles = keys.slice(0, d.size / 16);
          return checked(
              () -> Search.lowerBound(d.policy, sorted, needles, UP),
              () -> Answers.lowerBounds(sorted.toIntArray(), needles.toIntArray()));
        });
    add(
        "search first",
        COUNTING,
        PAR,
        d -> {
          int wanted = d.size - 2;
          Vec<Boolean> flags = d.keys().map(x -> x >= wanted);
          return checked(() -> Search.first(d.policy, flags), () -> Answers.scalar(wanted));
        });
    add(
        "search isSorted",
        COUNTING,
        PAR,
        ofKeys((p, xs) -> Search.isSorted(p, xs, UP), xs -> Answers.scalar(1)));
    add(
        "search mismatch",
        COUNTING,
        PAR,
        ofPairs(CAPPED, Search::mismatch, (a, b) -> Answers.scalar(Arrays.mismatch(a, b))));
  }

  private void histograms() {
    for (int bins : new int[] {256, 4096}) {
      int width = 2 * SAMPLE_LIMIT / bins;
      int[] edges = IntStream.rangeClosed(0, bins).map(i -> i * width - SAMPLE_LIMIT).toArray();
      add(
          "histogram " + bins,
          UNIFORM,
          ratio(2),
          d -> {
            Vec<Integer> xs = d.keys(SAMPLE_BITS);
            return checked(
                () -> Histogram.even(d.policy, xs, bins, -SAMPLE_LIMIT, SAMPLE_LIMIT),
                () -> Answers.histogram(xs.toIntArray(), edges));
          });
    }
    int[] squares = IntStream.rangeClosed(0, 256).map(i -> 16 * i * i - SAMPLE_LIMIT).toArray();
    add(
        "histogram by edges",
        UNIFORM,
        PAR,
        d -> {
          Vec<Integer> xs = d.keys(SAMPLE_BITS);
          Vec<Integer> edges = d.resident(Vec.of(squares));
          return checked(
              () -> Histogram.edges(d.policy, xs, edges),
              () -> Answers.histogram(xs.toIntArray(), squares));
        });
  }

  private void scatters() {
    add("scatter set", BELOW_SIZE, PAR, scatter(I32, Scatter::set, (old, x) -> x));
    add("scatter combine i32", BELOW_SIZE, PAR, scatter(I32, Workloads::addUp, Integer::sum));
    IntBinaryOperator addFloat =
        (bits, x) -> Float.floatToRawIntBits(Float.intBitsToFloat(bits) + x);
    add("scatter combine f32", BELOW_SIZE, PAR, scatter(F32, Workloads::addUp, addFloat));
    add(
        "scatter set unordered",
        PERMUTATION,
        PAR,
        scatter(I32, Scatter::setUnordered, (old, x) -> x));
    ScatterCall<Integer> add =
        (p, xs, at, out) -> Scatter.combineUnordered(p, xs, at, Ops.sum(), out);
    add("scatter combine unordered", BELOW_SIZE, PAR, scatter(I32, add, Integer::sum));
  }

  private static <T extends Number> Pending addUp(
      Policy p, Vec<T> xs, Vec<Integer> indices, MutableVec<T> out) {
    return Scatter.combine(p, xs, indices, Ops.sum(), out);
  }

  private void warps() {
    add(
        "warp shuffle",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> Warp.shuffleDown(p, xs, WARP, 1),
            xs ->
                Checksum.of(
                    xs.length, i -> xs[(i + 1) % WARP == 0 || i + 1 == xs.length ? i : i + 1])));
    add(
        "warp reduce",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> Warp.reduce(p, xs, WARP, 0, Ops.sum()),
            xs -> Answers.sumsOfEvery(WARP, xs)));
    add(
        "warp scan",
        UNIFORM,
        PAR,
        ofKeys(
            (p, xs) -> Warp.inclusiveScan(p, xs, WARP, Ops.sum()),
            xs -> Answers.scan(xs, i -> i % WARP == 0)));
  }

  /** A call on a vector of ints and one more argument. */
  private interface Call<B> {
    Result apply(Policy p, Vec<Integer> a, B b);
  }

  private interface ScatterCall<T> {
    Pending apply(Policy p, Vec<T> xs, Vec<Integer> indices, MutableVec<T> out);
  }

  private static <T> Function<Data, Trial> timing(
      DType<T> type, BiFunction<Policy, Vec<T>, Result> call, Function<Vec<T>, Baseline> jdk) {
    return d -> {
      Vec<T> xs = d.keys(type);
      return timed(() -> call.apply(d.policy, xs), () -> jdk.apply(xs));
    };
  }

  private static Function<Data, Trial> flagged(
      Call<Vec<Boolean>> call, Function<Vec<Integer>, Baseline> jdk) {
    return d -> {
      Vec<Boolean> flags = d.of(BOOL, COIN);
      return timing(I32, (p, xs) -> call.apply(p, xs, flags), jdk).apply(d);
    };
  }

  private static Function<Data, Trial> ofKeys(
      BiFunction<Policy, Vec<Integer>, Result> call, ToLongFunction<int[]> answer) {
    return d -> {
      Vec<Integer> xs = d.keys();
      return checked(() -> call.apply(d.policy, xs), () -> answer.applyAsLong(xs.toIntArray()));
    };
  }

  private static Function<Data, Trial> ofPairs(
      Input values, Call<Vec<Integer>> call, ToLongBiFunction<int[], int[]> answer) {
    return d -> {
      Vec<Integer> xs = d.ints(values);
      return ofKeys(
              (p, keys) -> call.apply(p, keys, xs),
              keys -> answer.applyAsLong(keys, xs.toIntArray()))
          .apply(d);
    };
  }

  private static Function<Data, Trial> segmented(
      Lengths lengths, Call<Segments> call, ToLongBiFunction<int[], int[]> answer) {
    return d -> {
      int[] offsets = lengths.offsets(d.size);
      Segments segments = Segments.ofOffsets(d.resident(Vec.of(offsets)));
      return ofKeys((p, xs) -> call.apply(p, xs, segments), xs -> answer.applyAsLong(xs, offsets))
          .apply(d);
    };
  }

  /** Takes how often a key is in the output, given how often it is in each half. */
  private static Function<Data, Trial> ofHalves(Call<Vec<Integer>> call, IntBinaryOperator copies) {
    return d -> {
      List<Vec<Integer>> halves = d.sortedHalves();
      Vec<Integer> a = halves.get(0);
      Vec<Integer> b = halves.get(1);
      return checked(
          () -> call.apply(d.policy, a, b),
          () -> Answers.multiset(a.toIntArray(), b.toIntArray(), copies));
    };
  }

  /** The call that is checked stores to zeros of its own. */
  /** {@code store} takes an element's bits and a whole number, and gives its new bits. */
  private static <T> Function<Data, Trial> scatter(
      DType<T> type, ScatterCall<T> call, IntBinaryOperator store) {
    return d -> {
      Vec<Integer> indices = d.keys();
      Vec<T> xs = d.of(type, SMALL_WHOLE);
      MutableVec<T> out = d.policy.allocate(type, d.size);
      return checked(
          () -> call.apply(d.policy, xs, indices, out),
          () -> {
            MutableVec<T> zeros = d.policy.allocate(type, d.size);
            call.apply(d.policy, xs, indices, zeros).await();
            return zeros;
          },
          () -> Answers.scatter(xs.cast(I32).toIntArray(), indices.toIntArray(), store));
    };
  }
}
