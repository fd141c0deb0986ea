package dev.upsweep.conformance.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Policy;
import dev.upsweep.Scatter;
import dev.upsweep.Scope;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.testkit.Mismatch;
import dev.upsweep.testkit.Oracle;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The oracle lets an unordered scatter take any order, and nothing more. */
@Tag("nogpu")
class UnorderedOracleTest extends SavingCases {
  private static final int ITEMS = 600;

  /** With more, a device sorts the items of an operator that is no atomic operation. */
  private static final int FEW = 64;

  private static final Vec<Long> INDICES = Vec.tabulate(ITEMS, i -> i % 4);
  private static final Vec<Float> FLOATS = Vec.tabulate(ITEMS, i -> 1 + i / 701f);
  private static final Vec<Long> LONGS = Vec.range(1, ITEMS + 1, 1);

  private static <T> Function<Policy, List<?>> combining(Vec<T> xs, Op<T> op) {
    return p -> {
      MutableVec<T> out = p.allocate(xs.dtype(), 4);
      Scatter.combineUnordered(p, xs, INDICES.slice(0, xs.size()), op, out);
      return out.toList();
    };
  }

  private static List<?> setting(Policy p) {
    MutableVec<Long> out = p.allocate(DType.I64, 4);
    Scatter.setUnordered(p, LONGS, INDICES, out);
    return out.toList();
  }

  static Stream<Named<Function<Policy, List<?>>>> inexact() {
    return Stream.of(
        Named.of("float sum", combining(FLOATS, Ops.sum())),
        Named.of("float lambda", combining(FLOATS.slice(0, FEW), (a, b) -> a + b + 1)),
        Named.of("double sum", combining(FLOATS.map(x -> x / 3.0), Ops.sum())));
  }

  static Stream<Named<Function<Policy, List<?>>>> exact() {
    return Stream.of(
        Named.of("long sum", combining(LONGS, Ops.sum())),
        Named.of("long lambda", combining(LONGS.slice(0, FEW), (a, b) -> a + b + 1)),
        Named.of("float max", combining(FLOATS, Ops.max())));
  }

  /** A device that runs scatters by {@code run}, which is given the command and its action. */
  private static Policy scattering(BiConsumer<Command.Transform, BoundFunction> run) {
    return SimulatedDevice.behaving(
        (command, correct) -> {
          if (!(command instanceof Command.Transform scatter) || !scatter.out().isEmpty()) {
            return correct.apply(command);
          }
          List<Step> steps = scatter.items().steps();
          run.accept(scatter, ((Step.Call) steps.get(steps.size() - 1).action()).function());
          return correct.apply(new Command.Mark(false));
        });
  }

  private static void runBackwards(Command.Transform scatter, int dropped) {
    Evaluator items = new Evaluator(scatter.items());
    long count = HostColumns.count(scatter.length());
    LongStream.range(dropped, count).forEach(i -> items.item(count - 1 - i));
  }

  private static Policy backwards(int dropped) {
    return scattering((scatter, action) -> runBackwards(scatter, dropped));
  }

  private static Policy spoilingTheFirstElement(LongUnaryOperator change) {
    return scattering(
        (scatter, action) -> {
          runBackwards(scatter, 0);
          var out = action.captured().get(0).columns().get(0);
          HostColumns.set(out, 0, change.applyAsLong(HostColumns.get(out, 0)));
        });
  }

  private static List<?> verified(Policy device, Function<Policy, List<?>> call) {
    try (Scope p = Oracle.verifying(device).scope()) {
      return call.apply(p);
    }
  }

  private static void assertCaught(Policy device, Function<Policy, List<?>> call) {
    assertThatExceptionOfType(Mismatch.class)
        .isThrownBy(() -> verified(device, call))
        .withMessageMatching("(?s)Scatter\\.\\w+Unordered at UnorderedOracleTest.*items differ.*");
  }

  @ParameterizedTest
  @MethodSource("inexact")
  void floatsMayRoundAnotherWayButLoseNoItem(Function<Policy, List<?>> call) {
    assertThat(verified(backwards(0), call)).isNotEqualTo(call.apply(Policy.reference()));
    assertCaught(backwards(1), call);
  }

  @ParameterizedTest
  @MethodSource("exact")
  void exactResultsMayNotDifferByABit(Function<Policy, List<?>> call) {
    assertThat(verified(backwards(0), call)).isEqualTo(call.apply(Policy.reference()));
    assertCaught(backwards(1), call);
    assertCaught(spoilingTheFirstElement(bits -> bits ^ 1), call);
  }

  @Test
  void aSetMayKeepAnyOfAnElementsOwnItems() {
    assertThat(verified(backwards(0), UnorderedOracleTest::setting))
        .isEqualTo(List.of(1L, 2L, 3L, 4L));
    assertCaught(spoilingTheFirstElement(bits -> 2), UnorderedOracleTest::setting);
    assertCaught(spoilingTheFirstElement(bits -> 0), UnorderedOracleTest::setting);
  }

  /** A call that runs an action on some counters, and gives all of them. */
  private static Function<Policy, List<?>> acting(Function<MutableVec<Long>, IndexAction> action) {
    return p -> {
      MutableVec<Long> cells = p.allocate(DType.I64, ITEMS + 1);
      Transform.forEach(p, ITEMS, action.apply(cells));
      return cells.toList();
    };
  }

  static Stream<Named<Function<Policy, List<?>>>> noticingTheOrder() {
    return Stream.of(
        Named.of(
            "an old value as an operand",
            acting(cells -> i -> Atomic.add(cells, i + 1, Atomic.add(cells, 0, 1L)))),
        Named.of(
            "two kinds of update",
            acting(
                cells ->
                    i -> {
                      Atomic.add(cells, 0, 1L);
                      Atomic.max(cells, 0, 2 * i);
                    })),
        Named.of("an exchange", acting(cells -> i -> Atomic.exchange(cells, 0, i))),
        Named.of(
            "two comparisons",
            acting(
                cells ->
                    i -> {
                      Atomic.compareAndExchange(cells, 0, 0L, i + 1);
                      Atomic.compareAndExchange(cells, 1, 0L, i + 1);
                    })),
        Named.of("a plain read", acting(cells -> i -> Atomic.add(cells, 0, cells.get(0) + i))));
  }

  @ParameterizedTest
  @MethodSource("noticingTheOrder")
  void anActionThatNoticesTheOrderOfItsUpdatesRaisesNoAlarm(Function<Policy, List<?>> call) {
    assertThat(verified(backwards(0), call)).isNotEqualTo(call.apply(Policy.reference()));
  }

  @Test
  void anActionMayNotLoseAnUpdate() {
    assertThatExceptionOfType(Mismatch.class)
        .isThrownBy(
            () -> verified(backwards(1), acting(cells -> i -> Atomic.add(cells, i % 4, i))));
  }

  @Test
  void anIndexMayAddToAFloatManyTimes() {
    Function<Policy, List<?>> call =
        p -> {
          MutableVec<Float> sum = p.allocate(DType.F32, 1);
          Transform.forEach(
              p,
              2,
              i -> {
                for (int k = 0; k < ITEMS; k++) {
                  Atomic.add(sum, 0, i == 0 ? 1e-4f : 7f);
                }
              });
          return sum.toList();
        };
    assertThat(verified(backwards(0), call)).isNotEqualTo(call.apply(Policy.reference()));
  }

  @Test
  void anInfiniteItemMayNotGoMissing() {
    Vec<Float> xs = Vec.tabulate(ITEMS, i -> i == ITEMS - 1 ? Float.POSITIVE_INFINITY : 1);
    assertCaught(backwards(1), combining(xs, Ops.sum()));
  }

  @Test
  void anOperatorMayOverflowInOneOrderOnly() {
    Vec<Long> xs = Vec.tabulate(FEW, i -> i == 0 ? Long.MAX_VALUE : i == 4 ? 1 : i == 8 ? -1 : 0);
    assertThat(verified(backwards(0), combining(xs, Math::addExact)))
        .isEqualTo(List.of(Long.MAX_VALUE, 0L, 0L, 0L));
  }
}
