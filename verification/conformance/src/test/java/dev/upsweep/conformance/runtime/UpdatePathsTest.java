package dev.upsweep.conformance.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.Graph;
import dev.upsweep.Histogram;
import dev.upsweep.Launch;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Pairs;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scatter;
import dev.upsweep.Scope;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each way that a GPU counts, updates atomically and scatters, with the kernels that it ran on. */
@OnPolicies({"cuda", "rehearsal"})
@Tag("slow")
class UpdatePathsTest {
  private static final long LARGE = (1 << 25) + 3;

  private record Pair(int first, short second) {}

  private static boolean isGpu(Policy p) {
    return p.name().startsWith("cuda");
  }

  private static long size(Policy p) {
    return isGpu(p) ? 1_500_007 : 10_007;
  }

  private static long hash(long i) {
    long x = (i + 1) * 0x9e37_79b9_7f4a_7c15L;
    x = (x ^ (x >>> 29)) * 0xbf58_476d_1ce4_e5b9L;
    return x ^ (x >>> 32);
  }

  /** Stretches of uniform indices, of a few hot ones among those, and of runs. */
  private static Vec<Integer> skewed(Policy p, long size, int limit) {
    return p.copyOf(
        Vec.tabulate(
            size,
            i -> {
              long kind = i / 3_001 % 3;
              long any = hash(i) >>> 1;
              return (int)
                  ((kind == 2 ? i / 45 : kind == 1 && any % 3 > 0 ? any % 5 : any) % limit);
            }));
  }

  private static void assertSame(Policy p, Vec<?> found, Vec<?> expected) {
    assertThat(found.dtype()).isEqualTo(expected.dtype());
    assertThat(found.size()).isEqualTo(expected.size());
    assertThat(Reduce.all(p, Vec.zip(found, expected, (a, b) -> a.equals(b))).join()).isTrue();
  }

  /** Compares the results with the CPU's, and returns the kernels' names. */
  private static List<String> check(Scope p, Function<Policy, List<Vec<?>>> call) {
    List<Launch> launches = new ArrayList<>();
    List<Vec<?>> found = LaunchLog.record(launches, () -> call.apply(p));
    try (Scope cpu = Policy.cpu().scope()) {
      List<Vec<?>> expected = call.apply(cpu);
      for (int i = 0; i < found.size(); i++) {
        assertSame(p, found.get(i), expected.get(i));
      }
    }
    return launches.stream().map(Launch::kernel).toList();
  }

  @Test
  void manyBinsAreSlicedAndThenCached(Scope p) {
    long size = size(p);
    for (int bins : new int[] {11_264, 11_265, 65_536, 100_003, 3_000_000}) {
      assertThat(
              check(
                  p, q -> List.of(Histogram.even(q, skewed(q, size, bins + 9), bins, 2, bins + 2))))
          .contains(bins == 11_264 || bins == 3_000_000 ? "bins_w1" : "slices_w1");
    }
    Vec<Integer> edges = Vec.tabulate(20_000, i -> 3 * (int) i + 1);
    assertThat(check(p, q -> List.of(Histogram.edges(q, skewed(q, size, 70_000), edges))))
        .contains("edges_w1");
  }

  private static <T> void checkTotals(Scope p, DType<T> type, Vec<?> items, List<Op<T>> ops) {
    long size = size(p);
    for (Op<T> op : ops) {
      for (int elements : new int[] {3, 70_001}) {
        List<String> kernels =
            check(
                p,
                q -> {
                  Vec<T> xs = q.copyOf(items.slice(0, size).cast(type));
                  MutableVec<T> out = q.copyOf(items.slice(0, elements).cast(type));
                  Scatter.combineUnordered(q, xs, skewed(q, size, elements), op, out);
                  return List.of(out);
                });
        assertThat(kernels).contains(isGpu(p) ? "updates_by4" : "updates_long");
      }
    }
  }

  @Test
  void blocksTotalEveryOperation(Scope p) {
    Vec<Long> bits = Vec.tabulate(1 << 21, i -> hash(i));
    checkTotals(p, DType.I32, bits, List.of(Ops.sum(), Ops.min(), Ops.and(), (a, b) -> a ^ b));
    checkTotals(p, DType.U32, bits, List.of(Ops.max()));
    checkTotals(p, DType.I64, bits, List.of(Ops.sum(), Ops.max(), Ops.or()));
    checkTotals(p, DType.U64, bits, List.of(Ops.min()));
    checkTotals(p, DType.I16, bits, List.of(Ops.sum()));
    checkTotals(p, DType.U8, bits, List.of(Ops.sum()));
    // Sums of these are exact in any order, and those of floats are subnormal.
    checkTotals(p, DType.F32, bits.map(x -> x % 8 * Float.MIN_VALUE), List.of(Ops.sum()));
    checkTotals(p, DType.F64, bits.map(x -> x % 999), List.of(Ops.sum()));
    Vec<Double> special = bits.map(x -> x % 20_011 == 0 ? Double.NaN : x % 3 * (double) (x % 50));
    checkTotals(p, DType.F32, special, List.of(Ops.min(), Ops.max()));
    checkTotals(p, DType.F64, special, List.of(Ops.min()));
  }

  @Test
  void oneActionTotalsSeveralVectorsAndSeesItsOwnUpdatesOfOthers(Scope p) {
    long size = size(p);
    Function<Policy, List<Vec<?>>> call =
        q -> {
          Vec<Integer> at = skewed(q, size, 50_000);
          // Too many to be added to as ints.
          MutableVec<Integer> bytes = q.allocate(DType.I8, isGpu(p) ? 5_000_000 : 200_000);
          MutableVec<Integer> shorts = q.allocate(DType.U16, 100_000);
          MutableVec<Integer> odd = shorts.slice(1, 100_000).stride(2);
          MutableVec<Float> halves = q.allocate(DType.F16, 50_000);
          MutableVec<Long> longs = q.allocate(DType.I64, 50_000);
          MutableVec<Integer> own = q.allocate(DType.I32, size);
          Transform.forEach(
              q,
              size,
              i -> {
                int k = at.get(i);
                for (int turn = 0; turn < i % 3; turn++) {
                  Atomic.add(bytes, k, (int) i);
                  Atomic.subtract(odd, k, 77);
                }
                Atomic.add(halves, k, i % 1_000 == 0 ? 1f : 0f);
                Atomic.max(longs, k, hash(i));
                Atomic.add(own, i, k);
                own.set(i, 2 * own.get(i));
              });
          return List.of(bytes, shorts, halves, longs, own);
        };
    assertThat(check(p, call)).contains("updates_long");
  }

  @Test
  void lanesWithOneElementGetOldValuesInTurn(Scope p) {
    for (DType<? extends Number> type : List.of(DType.I32, DType.I64, DType.U16)) {
      check(p, q -> tickets(q, type, type == DType.U16 ? size(p) / 30 : size(p)));
    }
  }

  @Test
  void lanesWithOneElementExchangeInTurn(Scope p) {
    long size = size(p);
    check(
        p,
        q -> {
          Vec<Integer> at = skewed(q, size, 1_000);
          MutableVec<Long> all = q.allocate(DType.I64, size + 1_000);
          MutableVec<Long> cells = q.allocate(DType.I64, 1_000);
          Transform.forEach(q, size, i -> all.set(i, Atomic.exchange(cells, at.get(i), hash(i))));
          Transform.copy(q, cells, all.slice(size, size + 1_000));
          return List.of(Sort.keys(q, all));
        });
  }

  /** Some of the indices each take the next number of their element. */
  private static <T extends Number> List<Vec<?>> tickets(Policy p, DType<T> type, long size) {
    Vec<Integer> at = skewed(p, size, 1_000);
    Vec<T> ones = p.copyOf(Vec.constant(DType.I32, 1, 1).cast(type));
    MutableVec<T> counts = p.allocate(type, 1_000);
    MutableVec<Long> drawn = p.allocate(DType.I64, size);
    Transform.forEach(
        p,
        size,
        i -> {
          if (i % 128 < 64 || hash(i) % 3 != 0) {
            drawn.set(
                i, Atomic.add(counts, at.get(i), ones.get(0)).longValue() * 1_000 + at.get(i));
          }
        });
    return List.of(counts, Sort.keys(p, drawn));
  }

  @Test
  void anOperatorThatWouldContendSortsUnlessAGraphHasAMask(Scope p) {
    long size = size(p) / 10;
    Op<Integer> modular = (a, b) -> (a + b) % 1_009;
    for (boolean isRecorded : List.of(false, true)) {
      List<String> kernels =
          check(
              p,
              q -> {
                Vec<Integer> at = skewed(q, size, 999);
                Vec<Boolean> mask = at.map(k -> k > 4);
                MutableVec<Integer> out = q.allocate(DType.I32, 999);
                if (isRecorded) {
                  try (Graph graph =
                      q.record(r -> Scatter.combineUnordered(r, at, at, mask, modular, out))) {
                    graph.replay().await();
                  }
                } else {
                  Scatter.combineUnordered(q, at, at, mask, modular, out);
                }
                return List.of(out);
              });
      assertThat(kernels.stream().noneMatch(name -> name.contains("sort"))).isEqualTo(isRecorded);
    }
  }

  @Test
  void millionsOfStoresToFewElementsAreSorted(Scope p) {
    assumeTrue(isGpu(p), "too many items for the reference");
    for (int elements : new int[] {1_000, 1_000_000}) {
      List<String> kernels =
          check(
              p,
              q -> {
                Vec<Integer> at = skewed(q, 1 << 21, elements);
                MutableVec<Integer> out = q.allocate(DType.I32, elements);
                Scatter.setUnordered(q, at, at, out);
                return List.of(out);
              });
      assertThat(kernels.stream().anyMatch(name -> name.contains("sort")))
          .isEqualTo(elements == 1_000);
    }
  }

  @Test
  void onlyIndicesThatMissTheCacheAreSorted(Scope p) {
    assumeTrue(isGpu(p), "too many items for the reference");
    for (long factor : new long[] {1, 1_000_003}) {
      List<String> kernels =
          check(
              p,
              q -> {
                Vec<Integer> at = Vec.tabulate(LARGE, i -> (int) (i * factor % (1 << 24)));
                MutableVec<Integer> out = q.allocate(DType.I32, 1 << 24);
                Scatter.combineUnordered(q, at, at, Ops.sum(), out);
                return List.of(out);
              });
      assertThat(kernels.get(kernels.size() - 1).startsWith("updates_")).isEqualTo(factor == 1);
    }
    MutableVec<Integer> out = p.allocate(DType.I32, 1 << 24);
    Vec<Integer> failing = Vec.tabulate(LARGE, i -> 7 / (int) i);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(Scatter.setUnordered(p, failing, failing, out)::await);
    p.synchronize();
  }

  private static <K, V> List<String> checkGroups(Scope p, Vec<K> keys, Vec<V> values, Op<V> op) {
    List<Launch> launches = new ArrayList<>();
    try (Scope q = p.scope()) {
      Vec<K> stored = q.copyOf(keys);
      Pairs<K, V> found = LaunchLog.record(launches, () -> Reduce.grouped(q, stored, values, op));
      Pairs<K, V> sorted = Sort.pairs(q, stored, values, Order.ascending());
      Pairs<K, V> expected = Reduce.byRuns(q, sorted.keys(), sorted.values(), op);
      assertSame(q, found.keys(), expected.keys());
      assertSame(q, found.values(), expected.values());
    }
    return launches.stream().map(Launch::kernel).toList();
  }

  @Test
  void fewGroupsAreHashedEvenIfTheSampleMissesSome(Scope p) {
    assumeTrue(isGpu(p), "too many items for the reference");
    Vec<Long> bits = Vec.tabulate(LARGE, i -> hash(i));
    Vec<Integer> ints = bits.cast(DType.I32);
    long rarity = LARGE / 300;
    Vec<Long> someRare = bits.map(x -> x % rarity == 0 ? x : hash(x % 400));
    for (List<String> kernels :
        List.of(
            checkGroups(p, ints.map(x -> x % 500), ints, Ops.sum()),
            checkGroups(p, someRare, bits, Ops.min()),
            checkGroups(
                p,
                ints.map(x -> new Pair(x % 3, (short) (x % 7))),
                bits.cast(DType.I8),
                Ops.max()))) {
      assertThat(kernels)
          .anyMatch(name -> name.startsWith("updates_"))
          .noneMatch(UpdatePathsTest::isOfRuns);
    }
    assertThat(checkGroups(p, ints.map(x -> x % 5_000), ints, Ops.sum()))
        .noneMatch(name -> name.startsWith("updates_"));
    // The table fills only after the sample.
    assertThat(checkGroups(p, ints.map(x -> x % 20 == 0 ? x : 0), ints, Ops.sum()))
        .anyMatch(name -> name.startsWith("updates_"))
        .anyMatch(UpdatePathsTest::isOfRuns);
    for (long bad : new long[] {0, LARGE - 1}) {
      Vec<Integer> failing = Vec.tabulate(LARGE, i -> 1 / (int) (i - bad));
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(() -> Reduce.grouped(p, failing, ints, Ops.sum()).values().toList());
      p.synchronize();
    }
  }

  private static boolean isOfRuns(String kernel) {
    return kernel.contains("_runs_");
  }
}
