package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.Definitions.listOf;
import static dev.upsweep.conformance.contract.VecAssertions.assertSameItems;
import static dev.upsweep.conformance.contract.VecAssertions.assertValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.upsweep.DType;
import dev.upsweep.Graph;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scatter;
import dev.upsweep.Select;
import dev.upsweep.Vec;
import dev.upsweep.testdata.Distribution;
import dev.upsweep.testdata.Items;
import dev.upsweep.testdata.Storage;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unordered scatters, on inputs for which every order gives the same result, or a known few. */
@OnPolicies
public class UnorderedScatterContract extends Contract {
  private static final List<Integer> SIZES = List.of(0, 1, 33, 1_000, 8_193);

  record Twin(long value, int negated) {}

  static List<Builtin.Case<?>> builtins() {
    return Builtin.cases(0);
  }

  static List<Storage<?>> floatTypes() {
    return List.of(Storage.F16, Storage.BF16, Storage.F32, Storage.F64);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.upsweep.conformance.contract.Source#everyKind")
  <T> void distinctIndicesPermuteEveryBit(Source<T> source) {
    sweep(
        SIZES,
        (p, sample) -> {
          Input<T> xs = source.create(p, sample);
          List<Integer> places = new ArrayList<>(listOf(xs.size(), i -> i));
          Collections.shuffle(places, new Random(sample.seed()));
          int[] sources = new int[xs.size()];
          IntStream.range(0, xs.size()).forEach(i -> sources[places.get(i)] = i);
          MutableVec<T> out = p.allocate(xs.vec().dtype(), xs.size());
          Scatter.setUnordered(p, xs.vec(), p.copyOf(Vec.of(DType.I32, places)), out);
          assertSameItems(p, out, xs.pick(sources));
        });
  }

  @Test
  void oneOfTheItemsForAnIndexStaysWhole() {
    Vec<Long> indices = Vec.tabulate(MANY, i -> i % 7);
    MutableVec<Long> longs = p.allocate(DType.I64, 8);
    Scatter.setUnordered(p, Vec.tabulate(MANY, i -> (i << 32) + i), indices, longs);
    MutableVec<Twin> twins = p.allocate(DType.of(Twin.class), 8);
    Scatter.setUnordered(p, Vec.tabulate(MANY, i -> new Twin(i, (int) -i)), indices, twins);
    for (int k = 0; k < 8; k++) {
      long item = longs.get(k);
      Twin twin = twins.get(k);
      assertThat(List.of(item >> 32, twin.value())).allMatch(i -> i >= 0 && i < MANY);
      assertThat(List.of((item >> 32) % 7, twin.value() % 7)).containsOnly(k % 7L);
      assertThat(item & 0xffff_ffffL).isEqualTo(item >> 32);
      assertThat(twin.value() + twin.negated()).isZero();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("builtins")
  <T> void builtinsCombineEveryItem(Builtin.Case<T> tried) {
    Storage<T> type = tried.type();
    boolean rounds =
        type.isFloat() && List.of(Builtin.SUM, Builtin.PRODUCT).contains(tried.builtin());
    sweep(
        SIZES,
        (p, sample) -> {
          int n = sample.size();
          int room = n / (1 + Math.floorMod(sample.seed(), 3) * 20) + 1;
          // Sums and products of these are exact in any order.
          Items<T> all =
              rounds
                  ? Items.of(
                      type,
                      listOf(n + room, i -> type.convert(i % 97 == 0 ? 2 : i % 3 == 0 ? -1 : 1)))
                  : sample.withSize(n + room).items(type);
          check(p, all, sample.indices(room), tried.alignment(), tried.operator());
        });
  }

  /** The first items are scattered into the rest. */
  private static <T> void check(
      Policy p, Items<T> all, int[] indices, Alignment alignment, Operator<T> operator) {
    int n = indices.length;
    Storage<T> type = all.storage();
    MutableVec<T> both = alignment.upload(p, all);
    MutableVec<T> out = both.slice(n, all.size());
    Scatter.combineUnordered(p, both.slice(0, n), p.copyOf(Vec.of(indices)), operator.op(), out);

    List<T> expected = new ArrayList<>(all);
    for (int i = 0; i < n; i++) {
      T combined = operator.meaning().apply(expected.get(n + indices[i]), all.get(i));
      expected.set(n + indices[i], type.widen(type.narrow(combined)));
    }
    assertValues(both, expected);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("floatTypes")
  <T> void extremaFollowJavaForEveryPairOfSpecialValues(Storage<T> type) {
    long sign = (type.mask() >>> 1) + 1;
    List<Long> bits = new ArrayList<>(List.of(type.mask(), type.mask() >>> 1, 1L, sign + 1));
    for (double value : new double[] {0, 1, 2, Double.POSITIVE_INFINITY, Double.NaN}) {
      bits.add(type.narrow(type.convert(value)));
      bits.add(type.narrow(type.convert(value)) ^ sign);
    }
    int side = bits.size();
    int pairs = side * side;
    Items<T> all =
        Items.ofBits(type, 2 * pairs, i -> bits.get(i < pairs ? i % side : (i - pairs) / side));
    for (Builtin builtin : List.of(Builtin.MIN, Builtin.MAX)) {
      check(p, all, IntStream.range(0, pairs).toArray(), Alignment.ALIGNED, builtin.on(type));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("floatTypes")
  <T> void subnormalSumsAreNotFlushed(Storage<T> type) {
    // No sum needs more than the 8 bits of a BF16, so none depends on the grouping.
    for (int n : new int[] {60, 240}) {
      Items<T> all = Items.ofBits(type, n + 3, i -> 1 + i % 3);
      int[] indices = IntStream.range(0, n).map(i -> i % 3).toArray();
      check(p, all, indices, Alignment.ALIGNED, Builtin.SUM.on(type));
    }
  }

  @Test
  void oneFloatAdditionHasJavasBitsAtEveryExponent() {
    int n = 4 * 255;
    Items<Float> noise = Distribution.ANY_BITS.generate(Storage.F32, n, 1);
    // Each item meets a subnormal, or nearly its own negative.
    Items<Float> all =
        Items.ofBits(
            Storage.F32,
            2 * n,
            at -> {
              int i = at % n;
              long item = ((long) (i / 4) << 23) | (i % 2);
              return at < n
                  ? item
                  : i % 4 < 2 ? noise.bits(i) & 0x807f_ffffL : (item + 1) | (1L << 31);
            });
    check(p, all, IntStream.range(0, n).toArray(), Alignment.ALIGNED, Builtin.SUM.on(Storage.F32));
  }

  @ParameterizedTest(name = "into {0}")
  @ValueSource(ints = {1, 5, 1_000})
  void aLambdaLosesNoUpdateUnderContention(int room) {
    int n = 5_000;
    int[] indices = new Sample(Distribution.UNIFORM, n, room).indices(room);
    BinaryOperator<Integer> sum = Integer::sum;
    for (Storage<Integer> type : List.of(Storage.I8, Storage.U16, Storage.I32)) {
      Items<Integer> all = Distribution.ANY_BITS.generate(type, n + room, 1);
      check(p, all, indices, Alignment.MISALIGNED, new Operator<>((a, b) -> a + b, sum));
    }
    Op<Long> modular = (a, b) -> (a + b) % 1_000_003;
    Items<Long> residues = Items.ofBits(Storage.I64, n + room, i -> i * 7_919L % 1_000_003);
    check(p, residues, indices, Alignment.ALIGNED, new Operator<>(modular, modular));
    Op<Double> plus = (a, b) -> a + b;
    Items<Double> wholes = Items.of(Storage.F64, listOf(n + room, i -> i - 100.0));
    check(p, wholes, indices, Alignment.ALIGNED, new Operator<>(plus, plus));
  }

  @Test
  void recordsAreCombinedWhole() {
    MutableVec<Twin> out = p.allocate(DType.of(Twin.class), 2);
    Scatter.combineUnordered(
        p,
        Vec.tabulate(100, i -> new Twin(i, (int) -i)),
        Vec.tabulate(100, i -> i % 2),
        (a, b) -> a.value() > b.value() ? a : b,
        out);
    assertThat(out.toList()).containsExactly(new Twin(98, -98), new Twin(99, -99));
  }

  @Test
  void itemsAreComparedBeforeTheyAreNarrowed() {
    MutableVec<Long> words = stored(Storage.U32, 5, 5);
    Scatter.combineUnordered(p, longs(-1, (1L << 32) + 2), ints(0, 1), Ops.max(), words);
    assertThat(words.toLongArray()).containsExactly(5, 2);
    MutableVec<Long> unsigned = stored(Storage.U64, 5);
    Scatter.combineUnordered(p, longs(-1), ints(0), Ops.max(), unsigned);
    assertThat(unsigned.toLongArray()).containsExactly(-1);
  }

  @Test
  void aFalseMaskHidesBadIndicesAndItems() {
    MutableVec<Integer> out = ints(7, 7, 7);
    Vec<Integer> xs = ints(0, 2, 6).map(x -> 6 / x);
    Vec<Boolean> mask = booleans(false, true, true);
    Scatter.setUnordered(p, xs, ints(99, 2, 0), mask, out);
    Scatter.combineUnordered(p, xs, ints(-1, 1, 1), mask, Ops.sum(), out);
    assertThat(out.toIntArray()).containsExactly(1, 11, 3);
  }

  @Test
  void allInputsAreReadBeforeTheOutputChanges() {
    MutableVec<Integer> xs = counting(MANY);
    Scatter.setUnordered(p, xs, xs.reversed(), xs);
    assertValues(xs, listOf(MANY, i -> MANY - 1 - i));
    Scatter.combineUnordered(p, xs, xs, Ops.sum(), xs);
    assertValues(xs, Collections.nCopies(MANY, MANY - 1));
    MutableVec<Integer> ys = ints(1, 0);
    Scatter.combineUnordered(p, ints(5, 6), ints(0, 1), (a, b) -> a + b + 10 * ys.get(0), ys);
    assertThat(ys.toIntArray()).containsExactly(16, 16);
  }

  @Test
  void selectionsScalarsAndViewsOfArraysAreTaken() {
    int[] array = {0, 1, 2, 3, 4};
    Vec<Integer> indices = Select.where(p, ints(2, -5, 2, 0), i -> i >= 0);
    Vec<Integer> ten = Reduce.sum(p, ints(4, 6));
    Scatter.combineUnordered(p, ten, indices, Ops.sum(), Vec.of(array).stride(2).reversed())
        .await();
    assertThat(array).containsExactly(20, 1, 2, 3, 14);
    MutableVec<Integer> out = ints(1, 1, 1, 1, 1);
    Scatter.combineUnordered(p, ten, indices, Ops.sum(), out.stride(2).reversed());
    assertThat(out.toIntArray()).containsExactly(21, 1, 1, 1, 11);
  }

  @Test
  void eachReplayOfAGraphCombinesAgain() {
    MutableVec<Integer> out = ints(0, 0);
    Vec<Integer> indices = ints(1, 0, 1);
    try (Graph graph =
        p.record(r -> Scatter.combineUnordered(r, indices, indices, Ops.sum(), out))) {
      graph.replay();
      graph.replay();
      assertThat(out.toIntArray()).containsExactly(0, 4);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 3, 1L << 32})
  void aBadIndexFailsTheOutputAndSparesAJavaArray(long index) {
    List<Function<MutableVec<Integer>, Pending>> calls =
        List.of(
            out -> Scatter.setUnordered(p, ints(1, 2), longs(0, index), out),
            out -> Scatter.combineUnordered(p, ints(1, 2), longs(0, index), Ops.sum(), out));
    for (var call : calls) {
      int[] array = {7, 8, 9};
      MutableVec<Integer> out = ints(array);
      Pending unused = call.apply(out);
      for (ThrowingCallable read :
          List.<ThrowingCallable>of(out::await, () -> call.apply(Vec.of(array)).isDone())) {
        assertThatExceptionOfType(IndexOutOfBoundsException.class)
            .isThrownBy(read)
            .withMessageContaining("Index " + index + " out of bounds for length 3");
      }
      assertThat(array).containsExactly(7, 8, 9);
      assertThatExceptionOfType(IndexOutOfBoundsException.class)
          .isThrownBy(call.apply(ints())::await);
    }
    p.synchronize();
  }

  @Test
  void anOperatorThatThrowsFailsTheOutputAndSparesAJavaArray() {
    int[] array = {1, Integer.MAX_VALUE};
    for (MutableVec<Integer> out : List.of(ints(array), Vec.of(array))) {
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(
              () ->
                  Scatter.combineUnordered(p, ints(1, 1), ints(0, 1), Math::addExact, out).await());
    }
    assertThat(array).containsExactly(1, Integer.MAX_VALUE);
    p.synchronize();
  }

  @Test
  void aProductOfManyItemsIsCheckedForOverflow() {
    Vec<Float> xs = Vec.tabulate(100, i -> 1e10f);
    Vec<Long> at = Vec.tabulate(100, i -> i % 2);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(
            Scatter.combineUnordered(p.withFiniteCheck(), xs, at, Ops.product(), floats(1, 1))
                ::await);
    p.synchronize();
  }

  @Test
  void badArgumentsChangeNothing() {
    MutableVec<Float> out = floats(3);
    List<Runnable> calls =
        List.of(
            () -> Scatter.setUnordered(p, floats(5), floats(0), out),
            () -> Scatter.setUnordered(p, floats(5), ints(0), booleans(true, true), out),
            () -> Scatter.combineUnordered(p, floats(5), ints(0), Ops.xor(), out));
    calls.forEach(call -> assertThatIllegalArgumentException().isThrownBy(call::run));
    assertThat(out.toFloatArray()).containsExactly(3);
  }
}
