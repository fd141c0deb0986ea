package dev.upsweep.conformance.contract;

import static dev.upsweep.conformance.contract.VecAssertions.assertValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upsweep.Along;
import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.Graph;
import dev.upsweep.Histogram;
import dev.upsweep.IndexAction;
import dev.upsweep.Merge;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Ops;
import dev.upsweep.Order;
import dev.upsweep.Partition;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Scatter;
import dev.upsweep.Search;
import dev.upsweep.Segments;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Tape;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.Warp;
import dev.upsweep.testkit.OnPolicies;
import java.util.List;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The finite check. Each case has one bad value, since any of several may be the one reported. */
@OnPolicies
public class FiniteContract extends Contract {
  private static final float NAN = Float.NaN;
  private static final float INFINITY = Float.POSITIVE_INFINITY;
  private static final float HUGE = Float.MAX_VALUE;

  record Mixed(int tag, float x, double y) {}

  record Plane(float x, float y) {}

  private Policy checked;

  @BeforeEach
  final void turnTheCheckOn() {
    checked = p.withFiniteCheck();
  }

  private static ThrowableAssertAlternative<ArithmeticException> assertFails(Pending call) {
    return assertThatExceptionOfType(ArithmeticException.class).isThrownBy(call::await);
  }

  private static void assertFails(Pending call, String start) {
    assertFails(call).withMessageStartingWith(start);
  }

  @Test
  void aGetNamesTheVectorTheIndexAndTheLambdasLine() {
    Vec<Float> xs = floats(1, 2, 3, NAN, 5).label("weights").slice(1, 5);
    MutableVec<Boolean> out = p.allocate(DType.BOOL, 4);
    String line = nextLine();
    IndexAction action = i -> out.set(i, xs.get(i) > 2);
    assertFails(Transform.forEach(checked, 4, action))
        .withMessage(
            "NaN loaded from index 3 of the vector \"weights\" of 5 F32, in Transform.forEach (at %s)",
            line);
    Transform.fill(p, out, false);
    Transform.forEach(p, 4, action);
    assertValues(out, List.of(false, true, false, true));
  }

  @Test
  void oneLambdaNamesEachVectorThatItIsGiven() {
    for (String label : List.of("first", "second")) {
      MutableVec<Double> out = p.allocate(DType.F64, MANY).label(label);
      assertFails(
          Transform.forEach(checked, MANY, i -> out.set(i, -1.0 / (i - 60_000))),
          "-Infinity stored to index 60000 of the vector \"" + label + "\"");
    }
  }

  @Test
  void anArraysIndexIsThatOfItsMemory() {
    NdArray<Float> a = NdArray.of(floats(1, 2, 3, 4, INFINITY, 6).label("a"), 2, 3).transpose();
    NdArray<Float> b = NdArray.allocate(p, DType.F32, 3, 2);
    String expected = "Infinity loaded from index 4 of the vector \"a\"";
    assertFails(
        Transform.forEach(checked, a.shape(), (i, j) -> b.set(i, j, a.get(i, j))), expected);
    assertFails(NdArray.copyOf(checked, a), expected);
    assertFails(Along.sum(checked, a, 0), expected);
    assertFails(Along.sum(checked, a, 1), expected);
    assertFails(Along.inclusiveScan(checked, a, 0, Ops.sum()), expected);
  }

  @Test
  void capturedJavaArraysAndViews() {
    double[] table = {1, Double.NaN};
    assertFails(
        checked.copyOf(Vec.tabulate(2, i -> table[(int) i] > 0)),
        "NaN loaded from index 1 of a double[2]");
    Vec<Float> inverses = floats(1, 2, 0).label("xs").map(x -> 1 / x);
    assertFails(
        checked.copyOf(Vec.tabulate(3, i -> inverses.get(i) > 0)),
        "Infinity loaded from index 2 of a view of the vector \"xs\"");
  }

  @Test
  void atomicOperandsAndSums() {
    assertFails(update(1, NAN, true), "NaN added to index 1 of the vector \"cells\"");
    assertFails(update(HUGE, HUGE, true), "Infinity stored to index 1 of the vector \"cells\"");
    assertFails(update(1, INFINITY, false), "Infinity stored to index 1 of the vector \"cells\"");
    update(INFINITY, 1, false).await();
    MutableVec<Plane> planes = p.allocate(DType.of(Plane.class), 3).label("planes");
    assertFails(
        Transform.forEach(checked, 3, i -> Atomic.add(planes, i, new Plane(1, 1f / (2 - i)))),
        "Infinity added to index 2 of the vector \"planes\"");
  }

  private Pending update(float old, float value, boolean adds) {
    MutableVec<Float> cells = floats(0, old).label("cells");
    return adds
        ? Transform.forEach(checked, 1, i -> Atomic.add(cells, 1, value))
        : Transform.forEach(checked, 1, i -> Atomic.min(cells, 1, value));
  }

  @Test
  void aStoreThatOverflowsAHalf() {
    Vec<Float> xs = floats(65_519, 65_520);
    for (DType<Float> type : List.of(DType.F32, DType.F16)) {
      MutableVec<Float> out = p.allocate(type, 2);
      Pending stores = Transform.forEach(checked, 2, i -> out.set(i, xs.get(i)));
      if (type.equals(DType.F32)) {
        assertValues(out, List.of(65_519f, 65_520f));
      } else {
        assertFails(stores, "65520.0, which overflows F16, stored to index 1 of");
      }
    }
    assertFails(
        Transform.copy(checked, xs, p.allocate(DType.F16, 2)), "Infinity stored to index 1 of");
    MutableVec<Float> half = p.copyOf(xs.slice(0, 1).cast(DType.F16));
    assertFails(
        Transform.forEach(checked, 1, i -> Atomic.add(half, 0, 16f)), "65520.0, which overflows");
  }

  @Test
  void copiesCheckWhatTheyLoadAndStore() {
    Vec<Float> xs = floats(1, 0, 2);
    MutableVec<Float> out = p.allocate(DType.F32, 6).label("out");
    String line = nextLine();
    Pending copy = Transform.copy(checked, xs.map(x -> 0 / x), out.slice(3, 6));
    assertFails(copy)
        .withMessage(
            "NaN stored to index 4 of the vector \"out\" of 6 F32, in Transform.copy (at %s)",
            line);
    assertFails(checked.copyOf(xs.map(x -> 1 / x)), "Infinity stored to index 1 of a new vector");
    assertFails(checked.copyOf(Vec.of(new float[] {1, NAN})), "NaN loaded from index 1 of");
    assertFails(Transform.fill(checked, floats(0), NAN), "NaN stored to index 0 of");
    MutableVec<Float> placed = NdArray.of(p.allocate(DType.F32, 4), 2, 2).transpose().flat();
    assertFails(
        Transform.copy(checked, floats(1, 0, 2, 3).map(x -> 1 / x), placed),
        "Infinity stored to index 2 of");
  }

  @Test
  void eachFloatOfARecord() {
    Vec<Float> xs = floats(1, 0);
    assertFails(checked.copyOf(xs.map(x -> new Mixed(7, 1 / x, 2))), "Infinity stored to index 1");
    Vec<Mixed> stored = p.copyOf(xs.map(x -> new Mixed(7, 2, 0 / x)));
    assertFails(checked.copyOf(stored.map(Mixed::tag)), "NaN loaded from index 1");
    assertValues(checked.copyOf(stored.slice(0, 1)), List.of(new Mixed(7, 2, 0)));
  }

  @Test
  void reductionsScansAndScattersCheckTheirItems() {
    Vec<Float> items = floats(1, 2, 0, 4).map(x -> 1 / x);
    Vec<Integer> keys = ints(1, 1, 0, 0);
    Segments pairs = Segments.ofLength(2);
    String start = "Infinity at index 2 of the input, in ";
    assertFails(Reduce.min(checked, items), start + "Reduce.min");
    assertFails(Reduce.argMin(checked, items), start + "Reduce.argMin");
    assertFails(Reduce.segmented(checked, items, pairs, 0f, Ops.sum()), start + "Reduce.segmented");
    assertFails(Reduce.byRuns(checked, keys, items, Ops.sum()), start + "Reduce.byRuns");
    assertFails(Reduce.grouped(checked, keys, items, Ops.sum()), start + "Reduce.grouped");
    assertFails(Scan.inclusiveSum(checked, items), start + "Scan.inclusiveSum");
    assertFails(Scan.inclusive(checked, items, pairs, Ops.sum()), start + "Scan.inclusive");
    assertFails(Scatter.set(checked, items, keys, floats(0, 0)), start + "Scatter.set");
    assertFails(
        Scatter.combineUnordered(checked, items, keys, Ops.sum(), floats(0, 0)), start + "Scatter");
  }

  @Test
  void aScatterIsNotFailedByTheSumOfDifferentElementsItems() {
    MutableVec<Float> out = floats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    Vec<Float> huge = Vec.tabulate(10, i -> Float.MAX_VALUE);
    Scatter.combine(checked, huge, Vec.range(10), Ops.sum(), out);
    assertThat(out.toFloatArray()).containsOnly(Float.MAX_VALUE);
  }

  @Test
  void callsThatOrderChooseOrCountCheckTheirItems() {
    MutableVec<Float> xs = floats(1, 2, NAN, 4).label("xs");
    Vec<Integer> keys = ints(1, 1, 0, 0);
    Vec<Float> fine = floats(1, 3);
    Order<Float> up = Order.ascending();
    Segments pairs = Segments.ofLength(2);
    String start = "NaN loaded from index 2 of the vector \"xs\" of 4 F32, in ";
    assertFails(Sort.keys(checked, xs), start + "Sort.keys");
    assertFails(Sort.keys(checked, xs, pairs, up), start + "Sort.keys");
    assertFails(Sort.indices(checked, xs, Order.by(Keyless.FLOATS)), start + "Sort.indices");
    assertFails(Sort.pairs(checked, keys, xs, Order.ascending()), start + "Sort.pairs");
    assertFails(Along.sort(checked, NdArray.of(xs, 2, 2), 1, up), start + "Along.sort");
    assertFails(Select.where(checked, xs, x -> x > 1), start + "Select.where");
    assertFails(Select.indices(checked, xs.map(x -> x > 1)), start + "Select.indices");
    assertFails(Select.unique(checked, xs), start + "Select.unique");
    assertFails(Select.runLengths(checked, xs), start + "Select.runLengths");
    assertFails(Select.topK(checked, xs, 1, up), start + "Select.topK");
    assertFails(Partition.where(checked, xs, x -> x > 1), start + "Partition.where");
    assertFails(Partition.group(checked, xs), start + "Partition.group");
    assertFails(Reduce.grouped(checked, xs, keys, Ops.sum()), start + "Reduce.grouped");
    assertFails(Search.lowerBound(checked, fine, xs, up), start + "Search.lowerBound");
    assertFails(Merge.keys(checked, fine, xs.slice(0, 3), up), start + "Merge.keys");
    assertFails(Merge.union(checked, xs.slice(0, 3), fine, up), start + "Merge.union");
    assertFails(Histogram.even(checked, xs, 2, 0f, 8f), start + "Histogram.even");
    assertFails(Histogram.edges(checked, xs, fine), start + "Histogram.edges");
    assertFails(Warp.shuffleXor(checked, xs, 2, 1), start + "Warp.shuffleXor");
    assertFails(Sort.inPlace(checked, xs, up), start + "Sort.inPlace");
  }

  @Test
  void aFiniteSortInPlaceIsUnchanged() {
    MutableVec<Float> xs = floats(3, NAN, 1, NAN, 2);
    Sort.inPlace(checked, xs.stride(2), Order.ascending());
    assertValues(xs.stride(2), List.of(1f, 2f, 3f));
  }

  @Test
  void edgesMayBeInfinite() {
    Vec<Float> xs = floats(-1, 1, 2);
    Vec<Float> edges = floats(-INFINITY, 0, INFINITY);
    assertValues(Histogram.edges(checked, xs, edges), List.of(1L, 2L));
    for (Order<Float> order :
        List.of(Order.<Float>ascending(), Order.by(Float::compare), Order.by(Keyless.FLOATS))) {
      assertValues(Search.lowerBound(checked, edges, xs, order), List.of(1L, 2L, 2L));
    }
  }

  @Test
  void aScatterChecksWhatItsIndicesAndMaskLoad() {
    Vec<Float> xs = floats(1, NAN).label("xs");
    Vec<Integer> ones = ints(1, 1);
    String start = "NaN loaded from index 1 of the vector \"xs\"";
    assertFails(
        Scatter.combine(checked, ones, xs.map(Float::intValue), Ops.sum(), ints(0, 0)), start);
    assertFails(Scatter.set(checked, ones, ones, xs.map(x -> x > 0), ints(0, 0)), start);
  }

  @Test
  void aScatterThatOverflowsAHalf() {
    Vec<Float> xs = floats(1, 65_520);
    Vec<Integer> at = ints(1, 2);
    String start = "Infinity stored to index 2 of the vector \"halves\"";
    assertFails(Scatter.set(checked, xs, at, p.allocate(DType.F16, 3).label("halves")), start);
    assertFails(
        Scatter.setUnordered(checked, xs, at, p.allocate(DType.F16, 3).label("halves")), start);
  }

  @Test
  void aMergeOrAScanThatOverflowsAHalf() {
    MutableVec<Float> out = p.allocate(DType.F16, 2);
    assertFails(
        Merge.keysInto(checked, floats(1), floats(65_520), Order.ascending(), out),
        "Infinity stored to index 1 of");
    MutableVec<Float> placed =
        NdArray.of(p.allocate(DType.F16, 6).label("halves"), 2, 3).transpose().flat();
    assertFails(
        Scan.exclusiveInto(checked, floats(0, 0, 0, 0, 65_520, 0), 0f, Ops.sum(), placed),
        "Infinity stored to index 5 of the vector \"halves\"");
  }

  @Test
  void aLargeTransposeOfHalves() {
    MutableVec<Float> halves = p.allocate(DType.F16, 64 * 64).label("halves");
    halves.set(70, NAN);
    assertFails(
        NdArray.copyOf(checked, NdArray.of(halves, 64, 64).transpose()),
        "NaN loaded from index 70 of the vector \"halves\"");
  }

  @Test
  void aResultThatOverflows() {
    Vec<Float> xs = floats(1, 1, HUGE, HUGE);
    Segments pairs = Segments.ofLength(2);
    String start = "Infinity stored to index ";
    assertFails(Reduce.sum(checked, xs), start + 0);
    assertFails(Reduce.into(checked, xs, 0f, Ops.sum(), floats(0)), start + 0);
    assertFails(Reduce.segmented(checked, xs, pairs, 0f, Ops.sum()), start + 1);
    assertFails(Reduce.byRuns(checked, ints(0, 0, 1, 1), xs, Ops.sum()), start + 1);
    assertFails(Scan.inclusiveSum(checked, xs), start + 3);
    assertFails(Scan.inclusiveInto(checked, xs, Ops.sum(), floats(0, 0, 0, 0)), start + 3);
    assertFails(Scan.inclusive(checked, xs, pairs, Ops.sum()), start + 3);
  }

  @Test
  void whatIsNeverLoadedOrStoredPasses() {
    Vec<Float> xs = floats(1, NAN, 0);
    assertValues(checked.copyOf(xs.stride(2).map(x -> 1 / x).map(x -> 1 / x)), List.of(1f, 0f));
    Vec<Float> masked = xs.gather(ints(0, 1), booleans(true, false), 5f);
    assertThat(Reduce.sum(checked, masked).join()).isEqualTo(6);
    assertThat(Reduce.of(checked, masked, INFINITY, Ops.min()).join()).isEqualTo(1);

    assertThat(checked.download(xs).join().get(1)).isNaN();
  }

  @Test
  void theEarliestCallsFailureIsRaised() {
    Vec<Float> logs = checked.copyOf(floats(2, -1).map(x -> (float) Math.log(x)));
    assertFails(Reduce.sum(checked, logs.map(x -> 1 / x)), "NaN stored to index 1 of a new vector");
  }

  @Test
  void aGraphChecksEachReplay() {
    MutableVec<Float> xs = floats(1, 2);
    MutableVec<Float> out = floats(0, 0);
    Graph graph = checked.record(on -> Scan.inclusiveInto(on, xs, Ops.sum(), out));
    graph.replay();
    assertValues(out, List.of(1f, 3f));
    xs.set(1, NAN);
    assertFails(graph.replay(), "NaN loaded from index 1");
  }

  @Test
  void aBackwardPassNamesTheGradientAndTheForwardCall() {
    try (Tape tape = checked.tape()) {
      Vec<Float> x = tape.watch(floats(9, 4, 0).label("x"));
      String line = nextLine();
      Scalar<Float> loss = Reduce.sum(tape, x.slice(1, 3).map(v -> (float) Math.sqrt(v)));
      assertThat(loss.join()).isEqualTo(2);
      tape.backward(loss);
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(tape.gradient(x)::toList)
          .withMessage(
              "Infinity added to index 2 of the gradient of the vector \"x\" of 3 F32, in the backward pass of Reduce.sum (at %s)",
              line);
    }
  }

  @Test
  void theAdjointOfAnAction() {
    try (Tape tape = checked.tape()) {
      Vec<Float> x = tape.watch(floats(9, 0, 4).label("x"));
      MutableVec<Float> roots = tape.allocate(DType.F32, 3);
      String line = nextLine();
      Transform.forEach(tape, 3, i -> roots.set(i, (float) Math.sqrt(x.get(i))));
      tape.backward(Reduce.sum(tape, roots));
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(tape.gradient(x)::toList)
          .withMessage(
              "Infinity added to index 1 of the gradient of the vector \"x\" of 3 F32, in the backward pass of Transform.forEach (at %s)",
              line);
    }
  }

  @Test
  void aFiniteGradientIsUnchanged() {
    Differences.check(checked, (on, x) -> Scan.inclusiveSum(on, x.map(v -> v * x.get(2))));
  }
}
