package dev.upsweep.conformance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.upsweep.Along;
import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.Derivative;
import dev.upsweep.Fn;
import dev.upsweep.Memory;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Partition;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Scope;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Tape;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.Warp;
import dev.upsweep.testkit.OnPolicies;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** What a tape gives, what it keeps, and what it refuses. */
@OnPolicies
public class TapeContract extends Contract {
  record Weighted(float weight, int count) {}

  record Ordered(float low, float high) {
    Ordered {
      high = Math.max(low, high);
    }
  }

  private static final class Settings {
    float gain = 2;
  }

  private static Scalar<Float> energy(Policy on, Vec<Float> x) {
    return Reduce.sum(on, x.map(v -> v * v));
  }

  /** Runs some calls on a tape that watches 1, 2 and 3. */
  private void onTape(BiConsumer<Tape, MutableVec<Float>> calls) {
    try (Tape tape = p.tape()) {
      calls.accept(tape, tape.watch(floats(1, 2, 3).label("x")));
    }
  }

  @Test
  void eachPassReplacesTheGradients() {
    onTape(
        (tape, x) -> {
          Vec<Float> sums = Scan.inclusiveSum(tape, x);
          tape.backward(sums, floats(0, 1, 0));
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(1, 1, 0);
          tape.backward(energy(tape, sums));
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(20, 18, 12);
          assertThat(tape.gradient(x.reversed().stride(2)).toFloatArray()).containsExactly(12, 20);
        });
  }

  @Test
  void aComputedVectorCanBeWatchedToo() {
    onTape(
        (tape, x) -> {
          Vec<Float> doubled = tape.watch(tape.copyOf(x.map(v -> 2 * v)));
          Scalar<Float> total = tape.watch(Reduce.sum(tape, doubled));
          tape.backward(energy(tape, total));
          assertThat(tape.gradient(total).toFloatArray()).containsExactly(24);
          assertThat(tape.gradient(doubled).toFloatArray()).containsExactly(24, 24, 24);
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(48, 48, 48);
        });
  }

  @Test
  void halvesRecordsArraysAndJavaArrays() {
    try (Tape tape = p.tape()) {
      Vec<Float> halves = tape.watch(p.copyOf(floats(1, 2).cast(DType.F16)));
      Vec<Weighted> records =
          tape.watch(p.copyOf(Vec.of(DType.of(Weighted.class), List.of(new Weighted(5, 7)))));
      NdArray<Float> array = tape.watch(NdArray.of(floats(1, 2, 3, 4), 2, 2).transpose());
      float[] plain = {3};
      tape.watch(Vec.of(plain));
      Vec<Double> terms =
          Vec.zip(
                  halves,
                  array.at(0).flat(),
                  (h, a) -> 70_000 * h * a + records.get(0).weight() * plain[0])
              .cast(DType.F64);
      tape.backward(Reduce.sum(tape, terms));

      assertThat(tape.gradient(halves).toFloatArray()).containsExactly(70_000, 210_000);
      assertThat(tape.gradient(records).toList()).containsExactly(new Weighted(6, 0));
      assertThat(tape.gradient(array).at(0).flat().toList()).containsExactly(70_000f, 140_000f);
      assertThat(tape.gradient(Vec.of(plain)).toFloatArray()).containsExactly(10);
    }
  }

  @Test
  void manyItemsGiveTheReferencesBits() {
    assertThat(gradientOfManyItems(p)).isEqualTo(gradientOfManyItems(Policy.reference()));
  }

  private static float[] gradientOfManyItems(Policy policy) {
    try (Tape tape = policy.tape()) {
      Vec<Float> x = tape.watch(tape.copyOf(Vec.tabulate(MANY, i -> 1f / (i % 97 + 1))));
      Vec<Float> picked = x.gather(Vec.tabulate(MANY, i -> i * i % 1000)).map(v -> v * x.get(5));
      tape.backward(energy(tape, Scan.inclusiveSum(tape, picked)));
      return tape.gradient(x).toFloatArray();
    }
  }

  @Test
  void aLongChainOfMaps() {
    onTape(
        (tape, x) -> {
          Vec<Float> y = x;
          for (int i = 0; i < 1_001; i++) {
            y = y.map(v -> 1 - v);
          }
          tape.backward(Reduce.sum(tape, y));
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(-1, -1, -1);
        });
  }

  @Test
  void policiesOfATapeRecordAndOtherPoliciesDoNot() {
    onTape(
        (tape, x) -> {
          Scalar<Float> constant = Reduce.sum(p, x);
          Scalar<Float> loss;
          try (Scope inner = tape.on(tape.newStream()).scope()) {
            loss = inner.keep(Reduce.sum(inner, inner.copyOf(Vec.zip(x, constant, Ops.product()))));
          }
          tape.backward(loss);
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(6, 6, 6);
        });
  }

  @Test
  void closingATapeFreesItsGradients() {
    MutableVec<Float> x = floats(3, 1, 2);
    long before = Memory.usage(p).liveBytes();
    try (Tape tape = p.tape()) {
      Scalar<Float> loss = energy(tape, Sort.keys(tape, tape.watch(x)));
      tape.backward(loss);
      tape.backward(loss);
      assertThat(tape.gradient(x).toFloatArray()).containsExactly(6, 2, 4);
    }
    p.synchronize();
    assertThat(Memory.usage(p).liveBytes()).isLessThanOrEqualTo(before);
  }

  @Test
  void aFailureReachesTheGradient() {
    onTape(
        (tape, x) -> {
          tape.backward(Reduce.sum(tape, x.gather(ints(0, 3))));
          assertThatIndexOutOfBoundsException().isThrownBy(() -> tape.gradient(x).toFloatArray());
        });
  }

  @Test
  void aFailureOfASeededOutputReachesTheGradient() {
    onTape(
        (tape, x) -> {
          Vec<Float> ratios = ints(1, 0, 1).map(i -> (float) (1 / i));
          tape.backward(tape.copyOf(Vec.zip(x, ratios, Ops.sum())), floats(1, 1, 1));
          assertThatExceptionOfType(ArithmeticException.class)
              .isThrownBy(() -> tape.gradient(x).toFloatArray());
        });
  }

  private void assertGradient(BiFunction<Tape, MutableVec<Float>, Vec<Float>> terms, float... of) {
    onTape(
        (tape, x) -> {
          tape.backward(Reduce.sum(tape, terms.apply(tape, x)));
          assertThat(tape.gradient(x).toFloatArray()).containsExactly(of);
        });
  }

  @Test
  void aGuardedGetMayLieBeyondASelection() {
    List<BiFunction<Tape, Vec<Float>, Vec<Float>>> selections =
        List.of(
            (tape, x) -> Select.where(tape, x, v -> v > 2).reversed(),
            (tape, x) -> Partition.where(tape, x, v -> v <= 2).rest());
    for (BiFunction<Tape, Vec<Float>, Vec<Float>> selection : selections) {
      assertGradient(
          (tape, x) -> {
            Vec<Float> one = selection.apply(tape, x);
            return Vec.tabulate(1, i -> one.size() > 1 ? one.get(1) : one.get(0));
          },
          0,
          0,
          1);
    }
  }

  @Test
  void theLengthOfAClosedSelectionIsKept() {
    assertGradient(
        (tape, x) -> {
          MutableVec<Float> out = floats(0, 0);
          Scan.inclusiveInto(tape, Select.where(tape, x, v -> v > 1).slice(0, 2), Ops.sum(), out);
          return out;
        },
        0,
        2,
        1);
    assertGradient(
        (tape, x) -> {
          try (Scope inner = tape.scope()) {
            return inner.keep(Reduce.sum(inner, Partition.where(inner, x, v -> v < 2).rest()));
          }
        },
        0,
        1,
        1);
  }

  @Test
  void anActionOnNoIndicesChangesNothing() {
    assertGradient(
        (tape, x) -> {
          MutableVec<Float> copy = tape.copyOf(x);
          Transform.forEach(tape, 0, i -> Atomic.add(copy, i, x.get(i)));
          return copy;
        },
        1,
        1,
        1);
  }

  @Test
  void anAtomicSumOfHalvesHasAGradient() {
    assertGradient(
        (tape, x) -> {
          MutableVec<Float> sums = tape.allocate(DType.F16, 2);
          Transform.forEach(tape, 3, i -> Atomic.add(sums, i % 2, (i + 1) * x.get(i)));
          return sums;
        },
        1,
        2,
        3);
  }

  @Test
  void aZeroGradientPassesAProductThatOverflows() {
    assertGradient(
        (tape, x) -> Reduce.product(tape, x.map(v -> v * 1e30f)).map(v -> Math.min(v, 1)), 0, 0, 0);
  }

  @Test
  void aSlopeReadsFieldsAsTheyWereAtTheCall() {
    Settings settings = new Settings();
    Fn<Float, Float> steep = Derivative.of(v -> v, v -> settings.gain);
    assertGradient(
        (tape, x) -> {
          Vec<Float> y = tape.copyOf(x.map(steep));
          settings.gain = 3;
          return y;
        },
        2,
        2,
        2);
  }

  @Test
  void aGradientCanBeReadOnItsTapeButNotDifferentiated() {
    onTape(
        (tape, x) -> {
          Scalar<Float> loss = energy(tape, x);
          tape.backward(loss);
          assertThat(energy(tape, tape.gradient(x)).join()).isEqualTo(56);
          tape.backward(loss);
          Scalar<Float> penalized = Reduce.sum(tape, Vec.zip(x, tape.gradient(x), Ops.sum()));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> tape.backward(penalized))
              .withMessageContaining("no second derivatives");
        });
  }

  @Test
  void aRecordsConstructorNeverRunsOnAGradient() {
    assertRefused(
        "cannot hold its own gradient",
        (t, x) -> t.watch(Vec.of(DType.of(Ordered.class), List.of(new Ordered(1, 2)))));
    assertGradient(
        (tape, x) -> Vec.columns(Ordered.class, x, x.reversed()).map(o -> 5 * o.low() + o.high()),
        5,
        6,
        7);
  }

  @Test
  void overwritingWhatThePassNeedsIsRefused() {
    onTape(
        (tape, x) -> {
          String line = nextLine();
          Scalar<Float> loss = Reduce.sum(tape, x.map(v -> v * v));
          Transform.fill(tape, x, 0f);
          assertThatIllegalStateException()
              .isThrownBy(() -> tape.backward(loss))
              .withMessageStartingWith(line + ": Reduce.sum cannot be differentiated")
              .withMessageContainingAll("\"x\"", "overwritten");
        });
  }

  @Test
  void everyWayOfChangingAnInputIsNoticed() {
    MutableVec<Float> vector = floats(1, 1, 1);
    float[] array = {1, 1, 1};
    Settings settings = new Settings();
    List<Runnable> changes =
        List.of(
            () -> vector.set(1, 5f), () -> array[2] = 5, () -> settings.gain = 5, vector::close);
    for (Runnable change : changes) {
      onTape(
          (tape, x) -> {
            Scalar<Float> loss =
                Reduce.sum(tape, Vec.zip(x, vector, (a, b) -> a * b * array[2] * settings.gain));
            change.run();
            assertThatIllegalStateException()
                .isThrownBy(() -> tape.backward(loss))
                .withMessageContaining("Reduce.sum cannot be differentiated");
          });
    }
  }

  @Test
  void writingAroundTheTapeIsRefused() {
    onTape(
        (tape, x) -> {
          MutableVec<Float> y = tape.copyOf(x);
          Transform.fill(p, y, 0f);
          assertThatIllegalStateException()
              .isThrownBy(() -> Reduce.sum(tape, y))
              .withMessageContaining("written outside the tape");
        });
  }

  private void assertRefused(String reason, BiConsumer<Tape, MutableVec<Float>> calls) {
    onTape(
        (tape, x) ->
            assertThatIllegalArgumentException()
                .isThrownBy(() -> calls.accept(tape, x))
                .withMessageContaining(reason));
  }

  @Test
  void callsWithNoDerivativeAreRefused() {
    assertRefused("Select.unique cannot be differentiated", (t, x) -> Select.unique(t, x));
    assertRefused("record cannot be", (t, x) -> t.record(on -> Reduce.sum(on, x)));
    assertRefused("its operator is not", (t, x) -> Reduce.of(t, x, 0f, (a, b) -> a + b));
    assertRefused("Ops.sum()", (t, x) -> Scan.inclusive(t, x, Ops.max()));
    assertRefused("reinterprets", (t, x) -> t.copyOf(x.reinterpret(DType.I32)));
    assertRefused("from the bits", (t, x) -> t.backward(Reduce.sum(t, x.map(Math::nextUp))));
  }

  @Test
  void anOperatorThatCapturesAGradientIsRefused() {
    MutableVec<Float> ys = floats(4, 5, 6);
    Vec<Integer> keys = ints(1, 1, 2);
    assertRefused("its operator is not", (t, x) -> Reduce.of(t, ys, 0f, plusFirstOf(x)));
    assertRefused("its operator is not", (t, x) -> Scan.inclusive(t, ys, plusFirstOf(x)));
    assertRefused(
        "its operator is not", (t, x) -> Along.reduce(t, NdArray.of(ys, 3), 0, 0f, plusFirstOf(x)));
    assertRefused("Reduce.byRuns cannot be", (t, x) -> Reduce.byRuns(t, keys, ys, plusFirstOf(x)));
    assertRefused(
        "Reduce.grouped cannot be", (t, x) -> Reduce.grouped(t, keys, ys, plusFirstOf(x)));
  }

  private static Op<Float> plusFirstOf(Vec<Float> x) {
    return (a, b) -> a + b + x.get(0);
  }

  @Test
  void aCallWithNoRuleRunsIfItCarriesNoGradient() {
    onTape(
        (t, x) -> {
          Vec<Float> constant = floats(1, 4);
          assertThat(Select.unique(t, constant).toList()).containsExactly(1f, 4f);
          assertThat(Select.unique(t, ints(7, 7, 8)).toList()).containsExactly(7, 8);
          assertThat(Warp.any(t, x.map(v -> v > 2), 2).toList()).containsExactly(false, true);
          t.backward(energy(t, x));
          assertThat(t.gradient(x).toList()).containsExactly(2f, 4f, 6f);
        });
  }

  @Test
  void actionsWithNoDerivativeAreRefused() {
    MutableVec<Float> out = floats(0, 0, 0);
    MutableVec<Integer> next = ints(0);
    assertRefused("also writes", (t, x) -> Transform.forEach(t, 3, i -> x.set(i, 2 * x.get(i))));
    assertRefused(
        "mixes Atomic.min",
        (t, x) ->
            Transform.forEach(
                t,
                3,
                i -> {
                  Atomic.min(out, 0, x.get(i));
                  Atomic.add(out, 0, x.get(i));
                }));
    assertRefused(
        "an atomic update returns",
        (t, x) -> {
          Transform.forEach(t, 3, i -> out.set(Atomic.add(next, 0, 1), x.get(i)));
          t.backward(Reduce.sum(t, out));
        });
  }

  @Test
  void aGradientThatNothingComputedIsNeverZero() {
    assertRefused("does not depend", (t, x) -> t.backward(energy(p, x)));
    assertRefused("not a computed view", (t, x) -> t.watch(x.map(v -> v + 1)));
    assertRefused("not I32", (t, x) -> t.watch(ints(1)));
    assertRefused("not watched", (t, x) -> t.gradient(floats(1)));
    onTape(
        (tape, x) -> {
          MutableVec<Float> unused = tape.watch(floats(1));
          assertThatIllegalStateException()
              .isThrownBy(() -> tape.gradient(x))
              .withMessageContaining("call backward first");
          tape.backward(energy(tape, x));
          assertThatIllegalStateException()
              .isThrownBy(() -> tape.gradient(unused))
              .withMessageContaining("no call on the tape used");
        });
  }
}
