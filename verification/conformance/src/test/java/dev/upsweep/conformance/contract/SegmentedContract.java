package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.Definitions.listOf;
import static dev.upsweep.conformance.contract.VecAssertions.assertSameItems;
import static dev.upsweep.conformance.contract.VecAssertions.assertValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Pairs;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Vec;
import dev.upsweep.testdata.Distribution;
import dev.upsweep.testdata.Items;
import dev.upsweep.testdata.Storage;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reductions and scans of segments, and by key. */
@OnPolicies
public class SegmentedContract extends Contract {
  private static final List<Integer> SIZES = List.of(0, 1, 2, 17, 257, 4_097, 4_098, 12_345);

  record Case<T>(Source<T> source, Operator<T> operator, T init, Division.Form form) {
    @Override
    public String toString() {
      return source + " by " + form;
    }
  }

  private record Headed<T>(boolean head, T value) {}

  static List<Case<?>> cases() {
    Source<Float> floats =
        new Source<>(
            "floats",
            (p, sample) ->
                Source.whole(Storage.F32).create(p, sample.with(Distribution.ORDER_SENSITIVE)));
    List<Case<?>> cases = new ArrayList<>();
    for (Division.Form form : Division.Form.values()) {
      cases.add(new Case<>(floats, Builtin.SUM.on(Storage.F32), 0.1f, form));
    }
    cases.addAll(
        List.of(
            builtIn(Storage.U8, Builtin.SUM, 300, Division.Form.LENGTH),
            builtIn(Storage.U64, Builtin.MIN, -9L, Division.Form.OFFSETS),
            builtIn(Storage.F16, Builtin.MAX, 1f, Division.Form.COUNTS),
            builtIn(Storage.BOOL, Builtin.XOR, true, Division.Form.RUNS),
            new Case<>(
                new Source<>("a selection", Selections::selection),
                Operator.of((a, b) -> a),
                7,
                Division.Form.SELECTED_OFFSETS),
            new Case<>(
                Accumulators.AFFINE,
                Operator.of(Accumulators.Affine::then),
                new Accumulators.Affine(3, 1),
                Division.Form.OFFSETS),
            new Case<>(
                Accumulators.MATRICES,
                Operator.of(Accumulators.Matrix::times),
                Accumulators.Matrix.invertible(5),
                Division.Form.RUNS)));
    return cases;
  }

  private static <T> Case<T> builtIn(Storage<T> type, Builtin op, T init, Division.Form form) {
    return new Case<>(Source.stored(type, Alignment.MISALIGNED), op.on(type), init, form);
  }

  /** The prefixes of the whole vector, with an operator that starts again at each segment. */
  private static <T> List<T> restarting(List<T> xs, int[] numbers, BinaryOperator<T> op) {
    List<Headed<T>> headed =
        listOf(xs.size(), i -> new Headed<>(i == 0 || numbers[i] != numbers[i - 1], xs.get(i)));
    return Definitions.inclusiveScan(
            headed, (a, b) -> b.head ? b : new Headed<>(a.head, op.apply(a.value, b.value)))
        .stream()
        .map(Headed::value)
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  <T> void eachSegmentIsReducedOverItsOwnTree(Case<T> test) {
    sweep(
        SIZES,
        (p, sample) -> {
          Input<T> xs = test.source().create(p, sample);
          Division parts = Division.of(p, test.form(), sample);
          assertValues(
              Reduce.segmented(p, xs.vec(), parts.segments(), test.init(), test.operator().op()),
              listOf(
                  parts.count(),
                  s ->
                      Definitions.reduce(
                          xs.items().subList(parts.start(s), parts.end(s)),
                          test.init(),
                          test.operator().meaning())));
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  <T> void scansRestartOverTheWholeVectorsTree(Case<T> test) {
    BinaryOperator<T> meaning = test.operator().meaning();
    sweep(
        SIZES,
        (p, sample) -> {
          Input<T> xs = test.source().create(p, sample);
          Division parts = Division.of(p, test.form(), sample);
          int[] numbers = parts.numbers();
          List<T> prefixes = restarting(xs.items(), numbers, meaning);
          assertValues(
              Scan.inclusive(p, xs.vec(), parts.segments(), test.operator().op()), prefixes);
          assertValues(
              Scan.exclusive(p, xs.vec(), parts.segments(), test.init(), test.operator().op()),
              listOf(
                  xs.size(),
                  i ->
                      i == parts.start(numbers[i])
                          ? test.init()
                          : meaning.apply(test.init(), prefixes.get(i - 1))));
        });
  }

  @Test
  void everyLengthAndOffsetFindsRoomInTheTree() {
    int[] counts =
        IntStream.concat(IntStream.range(0, 290), IntStream.of(4_095, 4_096, 1, 4_097, 65_537, 17))
            .toArray();
    List<Accumulators.Span> spans = new ArrayList<>();
    int size = 0;
    for (int count : counts) {
      spans.add(new Accumulators.Span(size, size + count - 1, true));
      size += count;
    }
    Accumulators.Span none = new Accumulators.Span(-1, -1, false);
    spans.set(0, none);
    Vec<Accumulators.Span> items =
        Vec.tabulate(size, i -> new Accumulators.Span((int) i, (int) i, true));
    assertValues(
        Reduce.segmented(
            p, items, Segments.ofCounts(ints(counts)), none, (a, b) -> a.joined() ? a.join(b) : b),
        spans);
  }

  @Test
  void anEmptySegmentGivesInit() {
    Segments segments = Segments.ofOffsets(ints(0, 3, 3, 7));
    assertThat(Reduce.segmented(p, ints(5, 1, 4, 9, 2, 8, 3), segments, 0, Ops.sum()).toIntArray())
        .containsExactly(10, 0, 22);
  }

  @Test
  void totalsMayOverwriteTheirOwnItems() {
    MutableVec<Integer> xs = ints(1, 2, 3, 4, 5, 6);
    Reduce.segmentedInto(p, xs, Segments.ofLength(2), 0, Ops.sum(), xs.slice(3, 6).reversed());
    assertThat(xs.toIntArray()).containsExactly(1, 2, 3, 11, 7, 3);
  }

  @Test
  void scansMayOverwriteTheirItemsAndTheirKeys() {
    MutableVec<Integer> xs = ints(1, 1, 2, 2, 2, 1);
    Scan.inclusiveInto(p, xs, Segments.ofRuns(xs), Ops.sum(), xs);
    assertThat(xs.toIntArray()).containsExactly(1, 2, 2, 4, 6, 1);
    Scan.exclusiveInto(p, xs, Segments.ofLength(4), 10, Ops.sum(), xs);
    assertThat(xs.toIntArray()).containsExactly(10, 11, 13, 15, 10, 16);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scan.inclusiveInto(p, xs, Segments.ofLength(4), Ops.sum(), ints(0)));
  }

  @Test
  void operatorsNeverCrossASegmentsEdge() {
    Vec<Integer> xs = Vec.tabulate(1_537, i -> (int) (i / 100));
    Op<Integer> same =
        (a, b) -> {
          if (!a.equals(b)) {
            throw new IllegalStateException("not of one segment");
          }
          return a;
        };
    assertValues(Scan.inclusive(p, xs, Segments.ofLength(100), same), listOf(1_537, i -> i / 100));
    assertValues(Reduce.byRuns(p, xs, xs, same).values(), listOf(16, i -> i));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.upsweep.conformance.contract.RunsContract#keys")
  <K> void byRunsAndGroupedTakeEachRunsLastPrefix(Source<K> source) {
    sweepTies(
        (p, sample) -> {
          Input<K> keys = source.create(p, sample);
          Items<Float> values = sample.with(Distribution.ORDER_SENSITIVE).items(Storage.F32);
          Vec<Float> stored = p.copyOf(values.vec());
          assertTotals(
              Reduce.byRuns(p, keys.vec(), stored, Ops.sum()),
              keys,
              values,
              IntStream.range(0, keys.size()).toArray());
          assertTotals(
              Reduce.grouped(p, keys.vec(), stored, Ops.sum()),
              keys,
              values,
              Direction.ASCENDING.sortingIndices(keys));
        });
  }

  private <K> void assertTotals(
      Pairs<K, Float> found, Input<K> keys, Items<Float> values, int[] order) {
    List<K> ordered = keys.pick(order);
    int[] runs = new int[order.length];
    for (int i = 1; i < runs.length; i++) {
      runs[i] =
          runs[i - 1] + (keys.order().compare(ordered.get(i - 1), ordered.get(i)) == 0 ? 0 : 1);
    }
    List<Float> prefixes = restarting(values.pick(order), runs, Float::sum);
    IntStream firsts =
        IntStream.range(0, runs.length).filter(i -> i == 0 || runs[i] != runs[i - 1]);
    assertSameItems(p, found.keys(), keys.pick(firsts.map(i -> order[i]).toArray()));
    assertValues(
        found.values(),
        IntStream.range(0, runs.length)
            .filter(i -> i == runs.length - 1 || runs[i] != runs[i + 1])
            .mapToObj(prefixes::get)
            .toList());
  }

  @Test
  void theWidestRecordsAreReducedAndScanned() {
    Vec<Accumulators.BothWays> xs = Vec.tabulate(40, Accumulators.BothWays::of);
    Accumulators.BothWays init = Accumulators.BothWays.of(-1);
    Segments one = Segments.ofLength(40);
    assertThat(Reduce.segmented(p, xs, one, init, Accumulators.BothWays::then).toList())
        .containsExactly(
            Definitions.reduce(
                listOf(40, Accumulators.BothWays::of), init, Accumulators.BothWays::then));
    List<Accumulators.BothWays> prefixes =
        Definitions.inclusiveScan(
            listOf(40, Accumulators.BothWays::of), Accumulators.BothWays::then);
    assertValues(Scan.inclusive(p, xs, one, Accumulators.BothWays::then), prefixes);
    assertThat(
            Reduce.byRuns(p, Vec.tabulate(40, i -> 0), xs, Accumulators.BothWays::then)
                .values()
                .toList())
        .containsExactly(prefixes.get(39));
  }

  @Test
  void u64StaysUnsignedThroughBuiltInsAlone() {
    Vec<Long> xs = stored(Storage.U64, 1, -1, 2);
    Segments one = Segments.ofLength(3);
    assertThat(Scan.exclusive(p, xs, one, 0L, Ops.max()).dtype()).isEqualTo(DType.U64);
    assertThat(Reduce.segmented(p, xs, one, 0L, Ops.max()).dtype()).isEqualTo(DType.U64);
    assertThat(Reduce.segmented(p, xs, one, 0L, Math::max).toLongArray()).containsExactly(2);
    assertThat(Scan.inclusive(p, xs, one, Math::max).dtype()).isEqualTo(DType.I64);
  }

  @Test
  void aScalarServesAsInit() {
    sweep(
        List.of(0, 1, 257, 8_193),
        (p, sample) -> {
          Input<Integer> xs = Selections.selection(p, sample);
          Scalar<Float> init = Reduce.sum(p, floats(0.1f, 0.2f));
          assertThat(Reduce.of(p, xs.vec().map(x -> x / 3f), init, Ops.sum()).join())
              .isEqualTo(
                  Definitions.reduce(
                      listOf(xs.size(), i -> xs.items().get(i) / 3f), 0.1f + 0.2f, Float::sum));
          assertValues(
              Scan.exclusive(p, xs.vec().map(x -> x / 3f), init, Ops.sum()),
              Definitions.exclusiveScan(
                  listOf(xs.size(), i -> xs.items().get(i) / 3f), 0.1f + 0.2f, Float::sum));
        });
    assertThat(Reduce.of(p, ints(2, 3), Reduce.max(p, ints(9)), (a, b) -> a).join()).isEqualTo(9);
  }

  record Positive(int value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  @Test
  void aRecordThatRefusesZerosIsNeverGivenThem() {
    Op<Positive> sum = (a, b) -> new Positive(a.value() + b.value());
    Vec<Positive> xs = Vec.tabulate(40, i -> new Positive(1));
    Scalar<Positive> init = Reduce.of(p, xs, new Positive(2), sum);
    assertThat(Reduce.of(p, xs, init, sum).join()).isEqualTo(new Positive(82));
    assertThat(Reduce.of(p, xs.slice(0, 0), init, sum).join()).isEqualTo(new Positive(42));
    assertThat(Reduce.segmented(p, xs, Segments.ofLength(33), new Positive(1), sum).toList())
        .containsExactly(new Positive(34), new Positive(8));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("operators")
  <T> void aWindowIsAHeadAndARest(Case<T> test) {
    sweep(
        List.of(0, 1, 17, 300, 12_345),
        (p, sample) -> {
          Input<T> xs = test.source().create(p, sample);
          for (int width : new int[] {1, 3, 16, 300, 5_000}) {
            assertValues(
                Reduce.windows(p, xs.vec(), width, test.operator().op()),
                windows(xs.items(), width, test.operator().meaning()));
          }
        });
  }

  /** The cases that differ in more than their segments. */
  static List<Case<?>> operators() {
    return cases().subList(Division.Form.values().length - 1, cases().size());
  }

  private static <T> List<T> windows(List<T> xs, int width, BinaryOperator<T> op) {
    if (width == 1) {
      return xs;
    }
    int chunk = Math.min(width % 2 == 0 ? width - 1 : width - 2, 15);
    int whole = width / 15 - 1;
    IntFunction<T> head =
        i -> {
          int end = (i / chunk + 1) * chunk;
          return IntStream.range(i, end)
              .mapToObj(j -> xs.get(end - 1 - (j - i)))
              .reduce((later, earlier) -> op.apply(earlier, later))
              .orElseThrow();
        };
    List<T> middles =
        whole < 1
            ? List.of()
            : windows(listOf(xs.size() / chunk, c -> head.apply(c * chunk)), whole, op);
    return listOf(
        xs.size() - width + 1,
        i -> {
          int second = i / chunk + 1;
          T rest = whole < 1 ? xs.get(second * chunk) : middles.get(second);
          for (int j = second * chunk + Math.max(whole * chunk, 1); j < i + width; j++) {
            rest = op.apply(rest, xs.get(j));
          }
          return op.apply(head.apply(i), rest);
        });
  }

  /** The operator is not associative, so any other bracketing shows. */
  @Test
  void windowsOfEveryShapeKeepTheirBracketing() {
    List<Long> items = listOf(7_300, i -> (long) i * i * 0x9E3779B97F4A7C15L);
    Vec<Long> xs = p.copyOf(Vec.of(DType.I64, items));
    for (int width : new int[] {2, 3, 4, 5, 9, 15, 16, 17, 29, 30, 31, 44, 45, 464, 465, 7_300}) {
      assertValues(
          Reduce.windows(p, xs, width, (a, b) -> a * 31 + b * 77 + 1),
          windows(items, width, (a, b) -> a * 31 + b * 77 + 1));
    }
  }

  record Mixed(short a, short b, boolean flag) {
    Mixed then(Mixed next) {
      return new Mixed(b, a, flag != (next.a > next.b));
    }
  }

  @Test
  void windowsOfRecordsMayTradeComponents() {
    List<Mixed> items = listOf(200, i -> new Mixed((short) (i * 777), (short) -i, i % 3 == 0));
    Vec<Mixed> xs = Vec.of(DType.of(Mixed.class), items);
    for (int width : new int[] {3, 8, 50}) {
      assertValues(Reduce.windows(p, xs, width, Mixed::then), windows(items, width, Mixed::then));
    }
  }

  @Test
  void itemsTooFewForAWindowAreNotCombined() {
    Vec<Integer> xs = Vec.tabulate(1_000, i -> i < 99 ? Integer.MAX_VALUE : 0);
    Vec<Integer> large = Select.where(p, xs, x -> x > 0);
    assertValues(Reduce.windows(p, large, 100, (a, b) -> Math.addExact(a, b)), List.of());
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> Reduce.windows(p, large, 99, (a, b) -> Math.addExact(a, b)).toList());
  }

  @Test
  void aWindowComesFromItsOwnItemsAlone() {
    Vec<Float> xs = floats(1, 1e30f, 2, 3, Float.NaN, 4, 5, 6);
    assertValues(
        Reduce.windows(p, xs, 2, Ops.sum()),
        List.of(1e30f, 1e30f, 5f, Float.NaN, Float.NaN, 9f, 11f));
    Vec<Accumulators.Span> spans =
        Vec.tabulate(100, i -> new Accumulators.Span((int) i, (int) i, false));
    assertValues(
        Reduce.windows(p, spans, 7, Accumulators.Span::join),
        listOf(94, i -> new Accumulators.Span(i, i + 6, true)));
    assertValues(Reduce.windows(p, xs, Long.MAX_VALUE, Ops.sum()), List.of());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Reduce.windows(p, xs, 0, Ops.sum()))
        .withMessageContaining("width must be positive");
  }
}
