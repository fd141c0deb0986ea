package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.Definitions.listOf;
import static dev.upsweep.conformance.contract.VecAssertions.assertValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.upsweep.DType;
import dev.upsweep.Join;
import dev.upsweep.KeyIndex;
import dev.upsweep.Launch;
import dev.upsweep.Matches;
import dev.upsweep.Memory;
import dev.upsweep.MutableVec;
import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Select;
import dev.upsweep.Tape;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.Sizing;
import dev.upsweep.conformance.runtime.LaunchLog;
import dev.upsweep.internal.memory.Leases;
import dev.upsweep.testdata.Distribution;
import dev.upsweep.testdata.Storage;
import dev.upsweep.testkit.OnPolicies;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins and key indices, beside a tree map. */
@OnPolicies
public class JoinContract extends Contract {
  /** Its own equality ignores the version. */
  record Release(int product, int version) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Release that && product == that.product;
    }

    @Override
    public int hashCode() {
      return product;
    }
  }

  record Positive(int x) {
    Positive {
      if (x <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  static List<Source<?>> kinds() {
    return Source.everyKind();
  }

  private static <K> void check(Policy p, Vec<K> left, Vec<K> right, Comparator<K> order) {
    Matches inner = Join.inner(p, left, right);
    Matches outer = Join.left(p, left, right);
    Vec<Long> semi = Join.semi(p, left, right);
    Vec<Long> anti = Join.anti(p, left, right);
    KeyIndex<K> index = KeyIndex.of(p, right);
    Vec<Long> firsts = p.copyOf(left.map(index::indexOf));

    Map<K, List<Long>> lists = new TreeMap<>(order);
    long at = 0;
    for (K key : right.toList()) {
      lists.computeIfAbsent(key, unused -> new ArrayList<>()).add(at++);
    }
    List<List<Long>> found =
        left.toList().stream().map(key -> lists.getOrDefault(key, List.of())).toList();
    List<List<Long>> padded = found.stream().map(xs -> xs.isEmpty() ? List.of(-1L) : xs).toList();
    List<Long> rows = listOf(found.size(), i -> (long) i);
    assertPairs(inner, found);
    assertPairs(outer, padded);
    assertValues(semi, rows.stream().filter(i -> !found.get(i.intValue()).isEmpty()).toList());
    assertValues(anti, rows.stream().filter(i -> found.get(i.intValue()).isEmpty()).toList());
    assertValues(firsts, padded.stream().map(xs -> xs.get(0)).toList());
  }

  private static void assertPairs(Matches matches, List<List<Long>> rightsOfEachLeft) {
    List<Long> lefts = new ArrayList<>();
    for (int i = 0; i < rightsOfEachLeft.size(); i++) {
      long row = i;
      rightsOfEachLeft.get(i).forEach(unused -> lefts.add(row));
    }
    assertValues(matches.left(), lefts);
    assertValues(matches.right(), rightsOfEachLeft.stream().flatMap(List::stream).toList());
  }

  private void check(Vec<Long> left, Vec<Long> right) {
    check(p, left, right, Comparator.naturalOrder());
  }

  @Test
  void pairsAreOrderedByLeftIndexAndThenByRight() {
    Vec<Integer> left = ints(7, 3, 9, 7);
    Vec<Integer> right = ints(3, 7, 5, 7);
    Matches inner = Join.inner(p, left, right);
    assertValues(inner.left(), List.of(0L, 0L, 1L, 3L, 3L));
    assertValues(inner.right(), List.of(1L, 3L, 0L, 1L, 3L));
    Matches outer = Join.left(p, left, right);
    assertValues(outer.left(), List.of(0L, 0L, 1L, 2L, 3L, 3L));
    assertValues(outer.right(), List.of(1L, 3L, 0L, -1L, 1L, 3L));
    assertValues(Join.semi(p, left, right), List.of(0L, 1L, 3L));
    assertValues(Join.anti(p, left, right), List.of(2L));
  }

  /** The sides share half of their items. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  @Tag("slow")
  <K> void everyKindOfKey(Source<K> source) {
    for (Distribution values : List.of(Distribution.UNIFORM, Distribution.SPECIAL)) {
      run(
          values,
          90,
          (p, sample) -> {
            Input<K> xs = source.create(p, sample);
            check(p, xs.vec().slice(0, 60), xs.vec().slice(30, 90).reversed(), xs.order());
          });
    }
  }

  @Test
  void eitherSideMayBeEmpty() {
    Vec<Long> some = longs(4, 4, 0);
    for (Vec<Long> none : List.of(longs(), Select.where(p, some, x -> x < 0))) {
      check(some, none);
      check(none, some);
      check(none, none);
    }
    check(some, longs(1, 1));
  }

  @Test
  void distinctKeysOfManyTiles() {
    long size = Sizing.CHOSEN.of(MANY);
    check(Vec.tabulate(size, i -> i * 7 % (size + 99) << 32), Vec.range(0, size << 32, 1L << 32));
    check(
        p,
        Vec.tabulate(size, i -> (int) (i * 7 % (size + 99))),
        Vec.range(size).cast(DType.I32),
        Comparator.naturalOrder());
  }

  /** A GPU looks so many up first, and selects from them only if one is missing. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  @Tag("slow")
  void allOfManyKeysMatchOrAllButOne(int missing) {
    int size = 1 << 20;
    Vec<Integer> left = Vec.tabulate(size, i -> i < missing ? -1 : (int) (i % 1_000));
    Vec<Integer> right = counting(1_000);
    List<Launch> launches = new ArrayList<>();
    Matches found = LaunchLog.record(launches, () -> Join.inner(p, left, right));
    long[] rows = LongStream.range(missing, size).toArray();
    assertThat(found.left().toLongArray()).isEqualTo(rows);
    assertThat(found.right().toLongArray())
        .isEqualTo(LongStream.of(rows).map(i -> i % 1_000).toArray());
    assertThat(launches.stream().anyMatch(launch -> launch.kernel().startsWith("select")))
        .isEqualTo(missing > 0 && !launches.isEmpty());
    assertThat(Join.anti(p, left, right).toLongArray()).isEqualTo(new long[missing]);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(
            () -> Join.inner(p, left.map(x -> x == 7 ? x / (x - 7) : x), right).right().get(0));
  }

  @Test
  void keysRepeatOnBothSides() {
    long size = Sizing.CHOSEN.of(MANY);
    check(Vec.tabulate(size, i -> i * i % size), Vec.tabulate(size, i -> i * 7 % (size / 3)));
  }

  @Test
  void oneKeyIsHot() {
    long size = Sizing.CHOSEN.of(MANY);
    Vec<Long> hot = Vec.tabulate(size, i -> i % 10 == 0 ? i : 5);
    check(longs(5, 1, 10, 5), hot);
    check(hot, longs(5, 1, 10, 5));
  }

  @Test
  void allNansAreEqualButNotBothZeros() {
    Vec<Float> singles = ints(0x7fc00001, 0, 0xffc00002, 0x80000000).reinterpret(DType.F32);
    assertValues(Join.inner(p, floats(Float.NaN, -0f), singles).right(), List.of(0L, 2L, 3L));
    Vec<Double> doubles = longs(-1, 0, Long.MAX_VALUE, Long.MIN_VALUE).reinterpret(DType.F64);
    assertValues(
        Join.inner(p, Vec.of(new double[] {Double.NaN, -0.0}), doubles).right(),
        List.of(0L, 2L, 3L));
  }

  @Test
  void recordsAreComparedAsTheyAreStored() {
    Vec<Release> releases = Vec.columns(Release.class, ints(1, 1, 2), ints(1, 2, 1));
    assertValues(Join.inner(p, releases, releases).right(), List.of(0L, 1L, 2L));
    Vec<Positive> zeros = p.allocate(DType.of(Positive.class), 2);
    assertValues(Join.inner(p, zeros, zeros).right(), List.of(0L, 1L, 0L, 1L));
  }

  @Test
  void enumsAreKeys() {
    Vec<DayOfWeek> days = ints(4, 0, 6, 4, 2).cast(DType.ofEnum(DayOfWeek.class));
    check(p, days, days.slice(0, 4), Comparator.naturalOrder());
    assertThat(KeyIndex.of(p, days).indexOf(DayOfWeek.SUNDAY)).isEqualTo(2);
  }

  @Test
  void aTapeDifferentiatesWhatIsGatheredByAJoin() {
    try (Tape tape = p.tape()) {
      Vec<Float> prices = tape.watch(floats(1, 2, 3));
      Matches matches = Join.inner(tape, longs(30, 10, 30, 40), longs(10, 20, 30));
      tape.backward(Reduce.sum(tape, prices.gather(matches.right())));
      assertValues(tape.gradient(prices), List.of(1f, 0f, 2f));
    }
  }

  @Test
  void aTapeIndexesKeysThatItWatches() {
    try (Tape tape = p.tape()) {
      Vec<Double> xs = tape.watch(tape.copyOf(Vec.of(new double[] {5, 7, 5})));
      KeyIndex<Double> index = KeyIndex.of(tape, xs);
      tape.backward(Reduce.sum(tape, xs.map(x -> x * (1 + index.indexOf(x)))));
      assertValues(tape.gradient(xs), List.of(1.0, 2.0, 1.0));
    }
  }

  @Test
  void sidesOfTwoStoredTypesMatchByValue() {
    assertValues(Join.semi(p, stored(Storage.I8, -1, 7), stored(Storage.U8, 255, 7)), List.of(1L));
    assertValues(Join.semi(p, longs(-1, 7), stored(Storage.U32, -1, 7)), List.of(1L));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Join.inner(p, stored(Storage.U64, 1), longs(1)))
        .withMessageContaining("I64 and U64");
  }

  @Test
  void aResultTooLargeForMemoryIsRefused() {
    Vec<Integer> same = Vec.constant(DType.I32, 1, 200_000);
    assertThatExceptionOfType(OutOfDeviceMemoryException.class)
        .isThrownBy(() -> Join.inner(p, same, same))
        .withMessageContaining("40000000000 pairs");
  }

  @Test
  void aFailureOfEitherSideIsRaisedWhereThePairsAreRead() {
    Vec<Long> good = longs(1, 2, 2);
    Vec<Long> bad = longs(1, 0, 1).map(x -> 2 / x);
    for (Vec<Long> failing : List.of(bad, Select.where(p, bad, x -> x > 0))) {
      for (Matches matches :
          List.of(
              Join.inner(p, failing, good),
              Join.left(p, failing, good),
              Join.inner(p, good, failing),
              Join.left(p, good, failing))) {
        assertThatExceptionOfType(ArithmeticException.class).isThrownBy(matches.left()::toList);
        assertThatExceptionOfType(ArithmeticException.class).isThrownBy(matches.right()::toList);
      }
      KeyIndex<Long> index = KeyIndex.of(p, failing);
      assertThatExceptionOfType(ArithmeticException.class).isThrownBy(index::await);
      assertThatExceptionOfType(ArithmeticException.class).isThrownBy(() -> index.indexOf(2L));
    }
    p.synchronize();
  }

  @Test
  void aGraphRefusesAJoinThatWaits() {
    Vec<Integer> xs = ints(1, 2);
    assertThatIllegalStateException()
        .isThrownBy(() -> p.record(recording -> Join.inner(recording, xs, xs)))
        .withMessageContaining("waits for its length");
  }

  @Test
  void closingTheResultsFreesAllThatTheCallsMade() {
    Vec<Long> keys = longs(3, 1, 3).map(x -> x + 1);
    p.synchronize();
    Leases.reclaimUnreachable();
    long before = Memory.usage(p).liveBytes();
    Join.inner(p, keys, keys).close();
    Join.left(p, keys, keys.slice(0, 2)).close();
    KeyIndex.of(p, keys).close();
    p.synchronize();
    assertThat(Memory.usage(p).liveBytes()).isLessThanOrEqualTo(before);
  }

  @Test
  void anIndexKeepsTheKeysAsTheyWereUntilItIsClosed() {
    MutableVec<Long> keys = longs(1L << 40, -5, -5, 0);
    KeyIndex<Long> index = KeyIndex.of(p, keys);
    Transform.fill(p, keys, 9L);
    keys.close();
    assertThat(List.of(0L, -5L, 1L << 40, 9L).stream().map(index::indexOf))
        .containsExactly(3L, 1L, 0L, -1L);
    Vec<Boolean> present = Vec.tabulate(3, i -> index.contains(-5 * i));
    assertValues(p.copyOf(present), List.of(true, true, false));
    assertThatNullPointerException().isThrownBy(() -> index.indexOf(null));
    index.close();
    assertThat(index).hasToString("KeyIndex of 64 slots on " + p);
    assertThatIllegalStateException()
        .isThrownBy(() -> index.contains(0L))
        .withMessageContaining("KeyIndex");
    assertThatIllegalStateException().isThrownBy(() -> p.copyOf(present));
  }

  @Test
  void anActionLooksUpARecordThatItMakes() {
    KeyIndex<Release> index = KeyIndex.of(p, Vec.columns(Release.class, ints(1, 1), ints(2, 0)));
    MutableVec<Long> found = p.allocate(DType.I64, 3);
    Transform.forEach(p, 3, i -> found.set(i, index.indexOf(new Release(1, (int) i))));
    assertValues(found, List.of(1L, -1L, 0L));
    assertThat(index.indexOf(new Release(1, 0))).isEqualTo(1);
  }
}
