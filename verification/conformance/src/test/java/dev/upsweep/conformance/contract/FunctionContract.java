package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.Alignment.MISALIGNED;
import static dev.upsweep.conformance.contract.Definitions.listOf;
import static dev.upsweep.conformance.contract.VecAssertions.assertValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.upsweep.DType;
import dev.upsweep.Fn;
import dev.upsweep.Fn2;
import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.Ops;
import dev.upsweep.Partition;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Select;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.contract.Records.Point;
import dev.upsweep.testdata.Items;
import dev.upsweep.testdata.Sizes;
import dev.upsweep.testdata.Storage;
import dev.upsweep.testkit.OnPolicies;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a function may capture, when that is read, and which functions every policy refuses. */
@OnPolicies
public class FunctionContract extends Contract {
  private static final int[] PRIMES = {2, 3, 5, 7};

  /** Neither a record nor serializable, like most of the objects that users' lambdas live in. */
  private static final class Tariff {
    private int fee = 1;
    private final double[] rates = {0.5, 2};

    Vec<Double> charge(Vec<Integer> zones) {
      return zones.map(zone -> rates[zone] + fee);
    }
  }

  @Test
  void arithmeticIsJavas() {
    Vec<Integer> extremes = ints(Integer.MIN_VALUE, -7);
    assertThat(Vec.zip(extremes, ints(-1, 2), (a, b) -> a / b + a % b).toIntArray())
        .containsExactly(Integer.MIN_VALUE, -4);
    assertThat(Vec.zip(extremes, ints(33, -1), (a, b) -> a >>> b).toIntArray())
        .containsExactly(1 << 30, 1);
    assertThat(floats(-0.5f, 2.5f, Float.NaN).map(x -> Math.round(x)).toIntArray())
        .containsExactly(0, 3, 0);
    // A fused multiply-add would keep the 2^-24 that the product rounds away.
    assertThat(floats(1 + 0x1p-12f).map(x -> x * x - 1).toFloatArray()).containsExactly(0x1p-11f);
    assertThat(Vec.zip(floats(1, 0f), floats(Float.NaN, -0f), (x, y) -> Math.min(x, y)).toList())
        .containsExactly(Float.NaN, -0f);
  }

  @Test
  void extremaOfExtremaKeepTheirMeaning() {
    Vec<Integer> xs = ints(-9, 0, 2, 3, 5, -7, 1, 4);
    assertThat(Reduce.max(p, xs.map(x -> Math.abs(x))).join()).isEqualTo(9);
    assertThat(Scan.inclusive(p, xs.map(x -> -x), Ops.min()).toList())
        .containsExactly(9, 0, -2, -3, -5, -5, -5, -5);
    assertThat(p.copyOf(xs.map(x -> Math.max(Math.abs(x), x + 3))).toList())
        .containsExactly(9, 3, 5, 6, 8, 7, 4, 7);
    assertThat(Select.where(p, xs, x -> Math.max(Math.min(x, 3), 0) == 3).toList())
        .containsExactly(3, 5, 4);
  }

  @Test
  void newCapturedValuesGiveNewResults() {
    Vec<Integer> xs = ints(1, 2);
    for (int k = 0; k < 3; k++) {
      boolean negate = k == 1;
      byte offset = (byte) -k;
      long scale = 1L << (20 * k);
      Point point = new Point(k, 0.5f);
      Fn<Integer, Double> f =
          x -> (negate ? -x : x) * scale + offset * point.x() + (double) point.y();
      assertThat(xs.map(f).toDoubleArray()).containsExactly(f.apply(1), f.apply(2));
    }
  }

  @Test
  void capturesArraysOfEveryType() {
    boolean[] flags = {false, true};
    byte[] bytes = {-1, 1};
    short[] shorts = {-300, 300};
    char[] chars = {'\uffff', 'a'};
    long[] longs = {1L << 40, 0};
    float[] floats = {0.25f, 0.5f};
    double[] doubles = {1e3, 1e4};
    Fn<Integer, Double> f =
        i ->
            (flags[i] ? PRIMES[i] : PRIMES.length)
                + doubles[i]
                + bytes[i]
                + shorts[i]
                + chars[i]
                + longs[i]
                + floats[i];
    assertThat(ints(1, 0).map(f).toDoubleArray()).containsExactly(f.apply(1), f.apply(0));
  }

  @Test
  void capturesVectorsViewsAndScalars() {
    Vec<Integer> table = stored(Storage.U8, 10, 20, 250);
    Vec<Integer> view = table.reversed().map(x -> x + 1);
    Vec<Long> host = Vec.of(new long[] {1_000, 2_000, 3_000});
    Scalar<Integer> sum = Reduce.sum(p, table);
    Vec<Long> result =
        Vec.tabulate(3, i -> table.get(i) - view.get(i) + host.get(i) + sum.get(0) * table.size());
    assertThat(p.copyOf(result).toLongArray()).containsExactly(1_599, 2_839, 4_079);
  }

  @Test
  void capturesAVectorOfRecords() {
    Vec<Point> points =
        p.copyOf(Vec.of(DType.of(Point.class), List.of(new Point(2, 0.5f), new Point(3, 4))));
    assertThat(ints(1, 0).map(i -> points.get(i).x() * points.get(i).y()).toFloatArray())
        .containsExactly(12, 1);
  }

  @Test
  void capturesOtherLambdas() {
    int step = PRIMES[1];
    Fn<Integer, Integer> add = x -> x + step;
    Fn<Integer, Integer> square = x -> x * x;
    Vec<Integer> xs = ints(1, 2);
    assertThat(twice(xs, add).toIntArray()).containsExactly(7, 8);
    assertThat(twice(xs, square).toIntArray()).containsExactly(1, 16);
    assertThat(xs.map(add.andThen(square)).toIntArray()).containsExactly(16, 25);
  }

  private static <T> Vec<T> twice(Vec<T> xs, Fn<T, T> f) {
    return xs.map(x -> f.apply(f.apply(x)));
  }

  @Test
  void operatorsAndPredicatesCaptureToo() {
    int[] rank = {2, 0, 3, 1};
    Vec<Boolean> wanted = booleans(true, false, false, true);
    Vec<Integer> xs = ints(1, 3, 0, 2, 0);
    assertThat(Scan.inclusive(p, xs, (a, b) -> rank[a] >= rank[b] ? a : b).toIntArray())
        .containsExactly(1, 3, 0, 2, 2);
    assertThat(Select.where(p, xs, x -> wanted.get(x)).toIntArray()).containsExactly(3, 0, 0);
  }

  @Test
  void aViewReadsItsSourcesAndCapturesWhenACallConsumesIt() {
    MutableVec<Integer> source = ints(1);
    MutableVec<Integer> captured = ints(10);
    int[] array = {100};
    Vec<Integer> view = source.map(x -> x + captured.get(0) + array[0]);
    Vec<Integer> before = p.copyOf(view);
    source.set(0, 2);
    captured.set(0, 20);
    array[0] = 200;
    Vec<Integer> after = p.copyOf(view);
    array[0] = 300;

    assertThat(before.toIntArray()).containsExactly(111);
    assertThat(after.toIntArray()).containsExactly(222);
  }

  @Test
  void aViewReadsFieldsWhenACallConsumesIt() {
    Tariff tariff = new Tariff();
    Vec<Double> view = tariff.charge(ints(1, 0));
    Vec<Double> before = p.copyOf(view);
    tariff.fee = 10;
    tariff.rates[0] = 0.25;
    Vec<Double> after = p.copyOf(view);
    tariff.fee = 100;

    assertThat(before.toDoubleArray()).containsExactly(3, 1.5);
    assertThat(after.toDoubleArray()).containsExactly(12, 10.25);
  }

  @Test
  void aFunctionNeverSeesPadding() {
    for (int size : Sizes.FEW) {
      // Both the poison around the items and the zeros that a kernel might pad with would fail.
      Vec<Integer> ones = MISALIGNED.upload(p, Items.ofBits(Storage.I32, size, i -> 1));
      Vec<Integer> twos = ones.map(x -> PRIMES[x - 1]);
      assertThat(Reduce.sum(p, twos).join()).isEqualTo(2 * size);
      assertValues(twos, Collections.nCopies(size, 2));
      assertValues(Scan.exclusiveSum(p, twos), listOf(size, i -> 2 * i));
      assertThat(Select.where(p, ones, x -> PRIMES[x - 1] == 2).size()).isEqualTo(size);
    }
  }

  @Test
  void aRefusalNamesTheConstructAndItsPlace() {
    String text = p.name();
    String place = nextLine();
    Fn<Integer, Integer> f = x -> x + text.length();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ints(1).map(f))
        .withMessageContaining(place)
        .withMessageContaining("String");
  }

  @Test
  void everyCallThatTakesAFunctionRefusesAtOnce() {
    // Empty, so that no policy could find out by running the function.
    MutableVec<Long> xs = longs();
    assertAll(
        Stream.<ThrowingCallable>of(
                () -> xs.map(x -> System.nanoTime()),
                () -> xs.map(DType.U32, x -> System.nanoTime()),
                () -> Vec.tabulate(0, i -> System.nanoTime()),
                () -> Vec.zip(xs, xs, (a, b) -> System.nanoTime()),
                () -> Vec.zip(xs, xs, xs, (a, b, c) -> System.nanoTime()),
                () -> Reduce.of(p, xs, 0L, (a, b) -> System.nanoTime()),
                () -> Reduce.into(p, xs, 0L, (a, b) -> System.nanoTime(), longs(0)),
                () -> Scan.inclusive(p, xs, (a, b) -> System.nanoTime()),
                () -> Scan.exclusiveInto(p, xs, 0L, (a, b) -> System.nanoTime(), xs),
                () -> Select.where(p, xs, x -> x < System.nanoTime()),
                () -> Partition.where(p, xs, x -> x < System.nanoTime()),
                () -> Transform.forEach(p, 0, i -> xs.set(i, System.nanoTime())))
            .map(
                call ->
                    () ->
                        assertThatIllegalArgumentException()
                            .isThrownBy(call)
                            .withMessageContaining("nanoTime")));
  }

  @Test
  @SuppressWarnings({"BoxedPrimitiveEquality", "ReferenceEquality", "EqualsIncompatibleType"})
  void refusesWhatOnlyLooksLikeAComparisonOfNumbers() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Vec.zip(ints(1), ints(1), (a, b) -> a == b));
    assertThatIllegalArgumentException().isThrownBy(() -> longs(1).map(x -> x.equals(1)));
    assertThat(Vec.zip(ints(1_000, 1), ints(1_000, 2), (a, b) -> a.equals(b)).toBooleanArray())
        .containsExactly(true, false);
  }

  @Test
  void refusesRecursionAndEffectsOutsideForEach() {
    MutableVec<Integer> xs = ints(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> xs.map(FunctionContract::factorial))
        .withMessageContaining("factorial");
    Fn<Integer, Integer> writes =
        x -> {
          xs.set(0, 5);
          return x;
        };
    assertThatIllegalArgumentException().isThrownBy(() -> xs.map(writes));
    assertThat(xs.toIntArray()).containsExactly(1);
  }

  private static int factorial(int n) {
    return n == 0 ? 1 : n * factorial(n - 1);
  }

  record Interval(int low, int high) {
    Interval {
      if (low == high) {
        throw new IllegalArgumentException("empty");
      }
      int least = Math.min(low, high);
      high = Math.max(low, high);
      low = least;
    }
  }

  @Test
  void columnsGoThroughTheRecordsConstructor() {
    Vec<Interval> swapped = Vec.columns(Interval.class, ints(5, 1), ints(2, 8));
    assertThat(p.copyOf(swapped.map(v -> v.high() - v.low())).toIntArray()).containsExactly(3, 7);
    Vec<Interval> empty = Vec.columns(Interval.class, ints(4), ints(4));
    assertThatIllegalArgumentException()
        .isThrownBy(p.copyOf(empty.map(Interval::low))::await)
        .withMessageStartingWith("empty");
  }

  @Test
  @SuppressWarnings("UnusedVariable")
  void anUnusedReadOfAFailingViewStillFails() {
    Vec<Integer> quotients = ints(0).map(x -> 1 / x);
    Fn<Integer, Integer> reads =
        x -> {
          int ignored = quotients.get(0);
          return x;
        };
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(p.copyOf(ints(1).map(reads))::await);
  }

  @Test
  void composedFunctionsAndActionsRunInTheirOrder() {
    Fn<Integer, Integer> twice = x -> 2 * x;
    Fn<Integer, Integer> next = x -> x + 1;
    Fn2<Integer, Integer, Integer> minus = (a, b) -> a - b;
    assertThat(p.copyOf(ints(3).map(twice.compose(next))).get(0)).isEqualTo(8);
    assertThat(p.copyOf(Vec.zip(ints(5), ints(2), minus.andThen(twice))).get(0)).isEqualTo(6);

    MutableVec<Integer> xs = ints(3);
    IndexAction add = i -> xs.set(i, xs.get(i) + 1);
    IndexAction multiply = i -> xs.set(i, 10 * xs.get(i));
    Transform.forEach(p, 1, add.andThen(multiply));
    assertThat(xs.get(0)).isEqualTo(40);
  }
}
