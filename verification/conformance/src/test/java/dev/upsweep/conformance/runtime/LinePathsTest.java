package dev.upsweep.conformance.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Along;
import dev.upsweep.Launch;
import dev.upsweep.NdArray;
import dev.upsweep.Op;
import dev.upsweep.Order;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scan;
import dev.upsweep.Scope;
import dev.upsweep.Search;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Vec;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Segments, lines and looping maps beside the CPU, with the rows that they ran on. */
@OnPolicies({"cuda", "rehearsal"})
@Tag("slow")
class LinePathsTest {
  private record Four(long a, long b) {}

  private record Eight(Four a, Four b) {}

  private record Sixteen(Eight a, Eight b) {}

  private record ThirtyTwo(Sixteen a, Sixteen b) {}

  /** Items of so many words. No operator is associative, so any other tree shows. */
  private record Width<T>(int words, Function<Vec<Long>, Vec<T>> items, T init, Op<T> op) {}

  private static final List<Width<?>> WIDTHS =
      List.of(
          new Width<>(1, xs -> xs.map(x -> (int) (x >> 9)), 5, (x, y) -> (int) join(x, y)),
          new Width<>(2, xs -> xs, 5L, (x, y) -> join(x, y)),
          new Width<>(4, xs -> xs.map(x -> four(x)), four(5), (x, y) -> join(x, y)),
          new Width<>(8, xs -> xs.map(x -> eight(x)), eight(5), (x, y) -> join(x, y)),
          new Width<>(16, xs -> xs.map(x -> sixteen(x)), sixteen(5), (x, y) -> join(x, y)),
          new Width<>(
              32,
              xs -> xs.map(x -> new ThirtyTwo(sixteen(x), sixteen(x * 7))),
              new ThirtyTwo(sixteen(5), sixteen(6)),
              (x, y) -> new ThirtyTwo(join(x.a(), y.a()), y.b())));

  private static Four four(long x) {
    return new Four(x, ~x);
  }

  private static Eight eight(long x) {
    return new Eight(four(x), four(x * 3));
  }

  private static Sixteen sixteen(long x) {
    return new Sixteen(eight(x), eight(x * 5));
  }

  private static long join(long x, long y) {
    return x * 31 + y * 0x9E3779B1L + 1;
  }

  private static Four join(Four x, Four y) {
    return new Four(join(x.a(), y.a()), y.b());
  }

  private static Eight join(Eight x, Eight y) {
    return new Eight(join(x.a(), y.a()), x.b());
  }

  private static Sixteen join(Sixteen x, Sixteen y) {
    return new Sixteen(join(x.a(), y.a()), y.b());
  }

  private static Vec<Long> scrambled(long size) {
    return Vec.tabulate(size, i -> i * i * 0x9E3779B97F4A7C15L);
  }

  private static boolean isGpu(Policy p) {
    return p.name().startsWith("cuda");
  }

  private static <T> List<Launch> check(Scope p, Function<Policy, Vec<T>> call) {
    List<Launch> launches = new ArrayList<>();
    try (Scope gpu = p.scope();
        Scope cpu = Policy.cpu().scope()) {
      List<T> found = LaunchLog.record(launches, () -> call.apply(gpu)).toList();
      List<T> expected = call.apply(cpu).toList();
      assertThat(found).hasSameSizeAs(expected);
      assertThat(
              IntStream.range(0, found.size())
                  .filter(i -> !found.get(i).equals(expected.get(i)))
                  .findFirst())
          .as("the first wrong item of %s", launches)
          .isEmpty();
    }
    return launches;
  }

  private static List<String> rows(List<Launch> launches, String family) {
    return launches.stream().map(Launch::kernel).filter(row -> row.startsWith(family)).toList();
  }

  private static <T> List<String> reduce(
      Scope p, Width<T> width, int segments, IntUnaryOperator length) {
    int[] offsets = new int[segments + 1];
    for (int s = 0; s < segments; s++) {
      offsets[s + 1] = offsets[s] + length.applyAsInt(s);
    }
    Vec<T> xs = width.items().apply(scrambled(offsets[segments]));
    Segments parts = Segments.ofOffsets(Vec.of(offsets));
    return rows(check(p, q -> Reduce.segmented(q, xs, parts, width.init(), width.op())), "seg");
  }

  private static int zipf(int segment) {
    return 20_000 / (1 + segment * 7_919 % 20_000) - segment % 2;
  }

  @Test
  void shortSegmentsShareAWarpBesideLongOnes(Scope p) {
    for (Width<?> width : WIDTHS) {
      reduce(p, width, isGpu(p) ? 1_100 : 40, s -> s);
      reduce(p, width, 1_000, s -> s % 5);
      assertThat(reduce(p, width, 100, s -> s % 7 * 16))
          .containsExactly("segmented_reduce_w" + width.words());
      reduce(p, width, isGpu(p) ? 20_000 : 1, LinePathsTest::zipf);
    }
  }

  @Test
  void longSegmentsKeepMoreLoadsInFlight(Scope p) {
    assertThat(reduce(p, WIDTHS.get(0), 60, s -> s % 3 == 0 ? s * 300 + s % 2 : s))
        .containsExactly("segmented_reduce_w1_deep");
  }

  /** A window grows with the call, from less than a short segment to a whole piece. */
  @Test
  void windowsOfEverySizeTakeEachPieceOnce(Scope p) {
    for (int segments : isGpu(p) ? List.of(300, 70_000, 300_000, 1_700_000) : List.of(300)) {
      reduce(p, WIDTHS.get(0), segments, s -> zipf(s % 20_000));
    }
  }

  private static <T> List<String> scan(Scope p, Width<T> width, int planes, int rows, int columns) {
    Vec<T> items = width.items().apply(scrambled((long) planes * rows * columns));
    Function<Policy, NdArray<T>> xs = q -> NdArray.of(q.copyOf(items), planes, rows, columns);
    check(
        p,
        q ->
            Along.reduce(q, xs.apply(q), 1, width.init(), width.op())
                .reshape((long) planes * columns)
                .flat());
    check(p, q -> Along.exclusiveScan(q, xs.apply(q), 1, width.init(), width.op()).flat());
    return rows(
        check(p, q -> Along.inclusiveScan(q, xs.apply(q), 1, width.op()).flat()), "line_fold");
  }

  /** Fewer than 12 columns go through shared memory. */
  @Test
  void linesOfEveryWidthKeepTheirTrees(Scope p) {
    for (Width<?> width : WIDTHS) {
      for (int columns : isGpu(p) ? List.of(1, 3, 11, 12, 45) : List.of(3)) {
        for (int rows : List.of(3, 7, 17, 48, 275)) {
          assertThat(scan(p, width, isGpu(p) ? 23 : 2, rows, columns))
              .isNotEmpty()
              .allMatch(row -> row.startsWith("line_fold_w" + width.words()));
        }
      }
    }
  }

  @Test
  void eachLevelOfTotalsTakesTwoLaunches(Scope p) {
    Width<?> ints = WIDTHS.get(0);
    assertThat(scan(p, ints, 50, 3, 2)).containsExactly("line_fold_w1_long");
    assertThat(scan(p, ints, 50, 15, 2)).containsExactly("line_fold_w1");
    assertThat(scan(p, ints, 50, 7, 2)).containsExactly("line_fold_w1_by8");
    assertThat(scan(p, ints, 50, 31, 2)).containsExactly("line_fold_w1_by32");
    assertThat(scan(p, ints, 50, 32, 2)).hasSize(3);
    assertThat(scan(p, ints, 1, 4_096, 2)).hasSize(5);
  }

  @Test
  void linesOfAFewRowsAreReducedByATransform(Scope p) {
    assertThat(maxima(p, 8, 3)).containsExactly("transform_long");
    assertThat(maxima(p, 3, 1)).containsExactly("transform_by2");
    assertThat(maxima(p, 9, 3)).containsExactly("line_fold_w2");
    assertThat(maxima(p, 100, 3)).containsExactly("line_fold_w2", "line_fold_w2_by8");
    assertThat(maxima(p, 9, 1)).containsExactly("segmented_reduce_w2");
  }

  private static List<String> maxima(Scope p, long rows, long columns) {
    List<Launch> launches =
        check(
            p,
            q ->
                Along.max(
                        q,
                        NdArray.of(q.copyOf(scrambled(50 * rows * columns)), 50, rows, columns),
                        1)
                    .reshape(50 * columns)
                    .flat());
    return rows(launches.subList(1, launches.size()), "");
  }

  private static <T> List<String> windows(Scope p, Width<T> width, int size, int window) {
    Vec<T> items = width.items().apply(scrambled(size));
    return rows(check(p, q -> Reduce.windows(q, q.copyOf(items), window, width.op())), "windows");
  }

  @Test
  void windowsOfEveryWidthAreReduced(Scope p) {
    for (Width<?> width : WIDTHS) {
      for (int window : List.of(2, 3, 4, 7, 12, 16, 29, 30, 44, 45, 100, 7_001)) {
        assertThat(windows(p, width, 40_000 + window, window))
            .isNotEmpty()
            .allMatch(row -> row.startsWith("windows_w" + width.words()));
      }
    }
  }

  @Test
  void windowsTakeALevelForEachFactorOf15(Scope p) {
    Width<?> ints = WIDTHS.get(0);
    assertThat(windows(p, ints, 3_868, 29)).containsExactly("windows_w1");
    assertThat(windows(p, ints, 3_870, 30)).hasSize(2);
    assertThat(windows(p, ints, 3_840, 45)).hasSize(3);
    assertThat(windows(p, ints, 300_000, 100_000)).hasSize(7);
  }

  @Test
  void windowsFollowALengthOnTheDevice(Scope p) {
    for (int window : List.of(5, 500, 20_000, 60_000)) {
      check(
          p,
          q ->
              Reduce.windows(
                  q,
                  Select.where(q, scrambled(100_000), x -> x < 0),
                  window,
                  (x, y) -> join(x, y)));
    }
  }

  @Test
  void windowsComputeOnlyCheapItemsAgain(Scope p) {
    Vec<Long> cheap = scrambled(5_000);
    Vec<Long> dear = cheap.map(x -> churned(x));
    assertThat(check(p, q -> Reduce.windows(q, cheap, 9, (x, y) -> join(x, y)))).hasSize(1);
    assertThat(check(p, q -> Reduce.windows(q, dear, 9, (x, y) -> join(x, y)))).hasSize(2);
  }

  private static long churned(long seed) {
    long x = seed;
    for (long round = seed & 7; round > 0; round--) {
      x = join(x, x >> 5);
    }
    return x;
  }

  @Test
  void fewItemsThatLoopGetAThreadEach(Scope p) {
    Vec<Long> xs = Vec.tabulate(10_000, i -> churned(i));
    assertThat(rows(check(p, q -> Scan.inclusiveSum(q, xs)), ""))
        .containsExactly("transform_long", "scan_sum_i64");
    assertThat(rows(check(p, q -> Select.where(q, xs, x -> x < 0)), ""))
        .containsExactly("transform_long", "select_64");
    assertThat(rows(check(p, q -> Select.where(q, scrambled(9_999), x -> churned(x) < 0)), ""))
        .containsExactly("transform_long", "select_64");
    assertThat(rows(check(p, q -> q.copyOf(xs)), "")).containsExactly("transform_long");
  }

  @Test
  void manyItemsThatLoopStayFused(Scope p) {
    Vec<Long> xs = Vec.tabulate(5_000_000, i -> churned(i));
    List<Launch> launches = new ArrayList<>();
    LaunchLog.record(launches, () -> Reduce.sum(p, xs));
    assertThat(rows(launches, "")).containsExactly("reduce_w2");
  }

  @Test
  void aSearchComputesOnlyTheItemsThatItProbes(Scope p) {
    Vec<Long> sorted = Vec.tabulate(10_000, i -> i + (churned(i) & 1));
    assertThat(
            rows(check(p, q -> Search.lowerBound(q, sorted, Vec.range(3), Order.ascending())), ""))
        .containsExactly("search_w2");
  }
}
