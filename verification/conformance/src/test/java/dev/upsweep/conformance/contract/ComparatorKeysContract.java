package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.VecAssertions.assertIndices;
import static dev.upsweep.conformance.contract.VecAssertions.assertSameItems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.upsweep.Cmp;
import dev.upsweep.Graph;
import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Policy;
import dev.upsweep.Scope;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.contract.Records.Mixed;
import dev.upsweep.conformance.contract.Records.Point;
import dev.upsweep.conformance.simulated.SimulatedDevice;
import dev.upsweep.internal.policy.BasePolicy;
import dev.upsweep.spi.Command;
import dev.upsweep.testdata.Distribution;
import dev.upsweep.testdata.Storage;
import dev.upsweep.testkit.OnPolicies;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A comparator that only compares keys takes the radix sort, and no result shows it. A CPU merges a
 * few items anyway, so {@code FalseAlarmTest} also runs this on a device.
 */
@OnPolicies
public class ComparatorKeysContract extends Contract {
  private record Case<T>(String name, Source<T> source, Cmp<T> comparator) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final Source<Integer> INTS = Source.whole(Storage.I32);
  private static final Source<Float> FLOATS = Source.whole(Storage.F32);
  private static final Source<Long> UNSIGNED = Source.whole(Storage.U64);

  static List<Case<?>> keyed() {
    float[] scores = {3, -0f, Float.NaN, 0, -1, 3, 7, Float.NaN};
    int divisor = scores.length;
    Cmp<Mixed> byFlag = (a, b) -> Boolean.compare(a.flag(), b.flag());
    return List.of(
        new Case<>("ints", INTS, Integer::compare),
        new Case<>("by hand", INTS, (a, b) -> a > b ? -3 : a.equals(b) ? 0 : 5),
        new Case<>("floats", FLOATS, (a, b) -> b.compareTo(a)),
        new Case<>("halves", Source.whole(Storage.F16), (a, b) -> Float.compare(-a, -b)),
        new Case<>("unsigned", UNSIGNED, Long::compareUnsigned),
        new Case<>("unsigned as signed", UNSIGNED, Long::compare),
        new Case<>("signed as unsigned", INTS, Integer::compareUnsigned),
        new Case<>("a component", Records.POINTS, (a, b) -> Integer.compare(b.x(), a.x())),
        new Case<>("a table", INTS, (a, b) -> Float.compare(scores[a & 7], scores[b & 7])),
        new Case<>("a divisor", INTS, (a, b) -> Integer.compare(a % divisor, b % divisor)),
        new Case<>("an enum", INTS, (a, b) -> day(a).compareTo(day(b))),
        new Case<>("bytes", Records.MIXED, (a, b) -> -Byte.compareUnsigned(a.tiny(), b.tiny())),
        new Case<>(
            "a chain",
            Records.MIXED,
            byFlag
                .reversed()
                .thenComparing((a, b) -> Character.compare(a.letter(), b.letter()))
                .thenComparing((a, b) -> Short.compare(b.small(), a.small()))),
        new Case<Point>(
            "tests for ties",
            Records.POINTS,
            (a, b) -> a.x() != b.x() ? (a.x() < b.x() ? -1 : 1) : Float.compare(b.y(), a.y())));
  }

  static List<Case<?>> keyless() {
    int[] table = {2, 0, 1, 0};
    return List.of(
        new Case<>("ints", INTS, Keyless.INTS),
        new Case<>("longs", Source.whole(Storage.U32), Keyless.SMALL_LONGS),
        new Case<>("floats", FLOATS, Keyless.FLOATS),
        new Case<>("a difference", INTS, (a, b) -> (a & 0xffff) - (b & 0xffff)),
        new Case<>("two keys", INTS, (a, b) -> Integer.compare(a & 6, b << 29 >>> 30 << 1)),
        new Case<>(
            "keys of two words, which only a CPU takes",
            Records.MIXED,
            (a, b) ->
                a.tiny() != b.tiny() ? a.tiny() - b.tiny() : Double.compare(b.real(), a.real())),
        new Case<>(
            "the size of a difference",
            Records.MIXED,
            (a, b) -> Long.signum(Byte.compare(a.tiny(), b.tiny()))),
        new Case<>(
            "a second key that may fail",
            INTS,
            (a, b) ->
                (a & 4) != (b & 4)
                    ? Integer.compare(a & 4, b & 4)
                    : Integer.compare(table[a & 3], table[b & 3])));
  }

  private static DayOfWeek day(int x) {
    return x < 0 ? DayOfWeek.FRIDAY : x % 2 == 0 ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY;
  }

  @ParameterizedTest
  @MethodSource({"keyed", "keyless"})
  <T> void sortsAsTheComparatorSays(Case<T> c) {
    for (Distribution distribution : List.of(Distribution.ANY_BITS, Distribution.FEW_DISTINCT)) {
      run(
          distribution,
          1_100,
          (p, sample) -> {
            Input<T> xs = c.source.create(p, sample);
            int[] indices = Definitions.sortingIndices(xs.items(), c.comparator);
            Order<T> order = Order.by(c.comparator);
            assertSameItems(p, Sort.keys(p, xs.vec(), order), xs.pick(indices));
            assertIndices(Select.topK(p, xs.vec(), 99, order).values(), Arrays.copyOf(indices, 99));
          });
    }
  }

  @Test
  void onlyKeysSpareTheMergeSort() {
    assertThat(keyed()).noneMatch(this::merges);
    assertThat(keyless()).allMatch(this::merges);
    Cmp<Integer> noTies = (a, b) -> a < b ? -1 : 1;
    Cmp<Integer> vote =
        (a, b) ->
            Integer.signum(Integer.compare(a & 1, b & 1))
                + Integer.signum(Integer.compare(a & 2, b & 2));
    Cmp<Integer> checksOne =
        (a, b) -> {
          if (a == 7) {
            throw new IllegalStateException();
          }
          return Integer.compare(a, b);
        };
    assertThat(List.of(noTies, vote, checksOne)).allMatch(c -> merges(new Case<>("", INTS, c)));
  }

  private <T> boolean merges(Case<T> c) {
    List<Command> commands =
        SimulatedDevice.commandsOf(
            on ->
                Sort.indices(
                    on,
                    c.source.create(on, new Sample(Distribution.UNIFORM, 3, 1)).vec(),
                    Order.by(c.comparator)));
    return commands.stream().anyMatch(Command.MergeSort.class::isInstance);
  }

  @Test
  void aSelectionIsMergedUnlessItsLengthHasReachedTheHost() {
    List<Command> commands =
        SimulatedDevice.commandsOf(
            on -> {
              Vec<Long> some = Select.where(on, Vec.range(9), x -> x > 2);
              Sort.keys(on, some, Order.by(Long::compare));
              assertThat(some.size()).isEqualTo(6);
              Sort.keys(on, some, Order.by(Long::compare)).await();
            });
    assertThat(commands)
        .filteredOn(c -> c instanceof Command.Sort || c instanceof Command.MergeSort)
        .hasExactlyElementsOfTypes(Command.MergeSort.class, Command.Sort.class);
  }

  @Test
  void withNoRoomForAFasterMethodThePlainOneSorts() {
    Policy cramped =
        SimulatedDevice.behaving(
            (command, correct) -> {
              if (command instanceof Command.Sort sort
                  && sort.keys().outputTypes().get(0).bytes() >= Integer.BYTES) {
                throw new OutOfDeviceMemoryException("no room for words");
              }
              return correct.apply(command);
            });
    try (Scope on = cramped.scope()) {
      MutableVec<Integer> xs = on.copyOf(Vec.of(new short[] {3, -1, 2}));
      assertThat(Sort.keys(on, xs).toList()).containsExactly(-1, 2, 3);
      Sort.inPlace(on, xs, Order.by((a, b) -> Integer.compare(-a, -b)));
      assertThat(xs.toList()).containsExactly(3, 2, -1);
    }
  }

  @Test
  void aCapturedNumberMayChooseTheKeyAndTheDirection() {
    Vec<Integer> xs = ints(5, 2, 7, 4);
    for (int mask : new int[] {1, 3, 1}) {
      for (int sign : new int[] {1, -1, 0}) {
        Cmp<Integer> order = (a, b) -> sign * Integer.compare(a & mask, b & mask);
        assertThat(Sort.keys(p, xs, Order.by(order)).toList())
            .isEqualTo(xs.toList().stream().sorted(order).toList());
      }
    }
  }

  @Test
  void aKeyFailsOnlyWhereTheComparatorWould() {
    int[] table = {9, 8, 7};
    Order<Integer> byTable = Order.by((a, b) -> Integer.compare(table[a], table[b]));
    // A kernel also compares an item with itself, and with those of other segments.
    if (BasePolicy.context(p).device().isHost()) {
      assertThat(Sort.keys(p, ints(5), byTable).toList()).containsExactly(5);
      assertThat(Select.topK(p, ints(5), 1, byTable).keys().toList()).containsExactly(5);
      assertThat(Sort.keys(p, Select.where(p, ints(5, 6), x -> x < 6), byTable).toList())
          .containsExactly(5);
      assertThat(Select.topK(p, ints(5, 6), Segments.ofLength(1), 1, byTable).keys().toList())
          .containsExactly(5, 6);
      Order<Integer> onTies = Order.<Integer>by(Integer::compare).thenBy(x -> table[x]);
      assertThat(Sort.keys(p, ints(6, 5), onTies).toList()).containsExactly(5, 6);
    }

    int[] array = {2, 5, 0};
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Sort.inPlace(p, Vec.of(array), byTable))
        .withMessageContaining("5");
    assertThat(array).containsExactly(2, 5, 0);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(
            Sort.keys(p, ints(1, 0), Order.by((a, b) -> Long.compare(6 / a, 6 / b)))::await);
  }

  @Test
  void aKeyMayBeAByteAShortOrAChar() {
    Vec<Integer> xs = ints(0x80, 0x7f, 0x8000, 0x101);
    assertThat(Sort.keys(p, xs, Order.byKey(x -> x.byteValue())).toList())
        .containsExactly(0x80, 0x8000, 0x101, 0x7f);
    assertThat(Sort.keys(p, xs, Order.byKey(x -> x.shortValue())).toList())
        .containsExactly(0x8000, 0x7f, 0x80, 0x101);
    Order<Integer> byChar =
        Order.byKey((Integer x) -> 0).thenByDescending(x -> (char) x.intValue());
    assertThat(Sort.keys(p, xs, byChar).toList()).containsExactly(0x8000, 0x101, 0x80, 0x7f);
  }

  @Test
  void aKeyMayReadTheVectorThatIsSorted() {
    MutableVec<Integer> xs = ints(2, 0, 3, 1);
    Sort.inPlace(p, xs, Order.by((a, b) -> Integer.compare(xs.get(a), xs.get(b))));
    assertThat(xs.toList()).containsExactly(1, 3, 0, 2);
  }

  @Test
  void aGraphStillSortsASelection() {
    MutableVec<Integer> xs = ints(3, -1, 2, 1);
    MutableVec<Integer> out = ints(0, 0, 0);
    try (Graph graph =
        p.record(
            g ->
                Transform.copy(
                    g,
                    Sort.keys(g, Select.where(g, xs, x -> x > 0), Order.by(Integer::compare)),
                    out))) {
      graph.replay();
      assertThat(out.toList()).containsExactly(1, 2, 3);
    }
  }
}
