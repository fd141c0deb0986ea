package dev.upsweep.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Scatter;
import dev.upsweep.Transform;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An unordered scatter is one kernel, with the hardware's own atomic where there is one. */
class AtomicInstructionsTest extends OnFakeDevice {
  static Stream<Arguments> operators() {
    Op<Long> lambda = (a, b) -> a + b;
    return Stream.of(
        arguments("add.u32", DType.I32, Ops.sum()),
        arguments("add.u64", DType.I64, Ops.sum()),
        arguments("add.f32", DType.F32, Ops.sum()),
        arguments("add.f64", DType.F64, Ops.sum()),
        arguments("min.s32", DType.I32, Ops.min()),
        arguments("max.u32", DType.U32, Ops.max()),
        arguments("min.u64", DType.U64, Ops.min()),
        arguments("max.s64", DType.F64, Ops.max()),
        arguments("xor.b64", DType.I64, Ops.xor()),
        arguments("cas.b32", DType.U8, Ops.max()),
        arguments("add.u64", DType.I64, lambda));
  }

  @ParameterizedTest(name = "{0} for {1}")
  @MethodSource("operators")
  <T> void oneKernelHasTheInstruction(String instruction, DType<T> type, Op<T> op) {
    Scatter.combineUnordered(p, p.allocate(type, MANY), ready(MANY), op, p.allocate(type, 9));

    assertThat(fake.calls("launch")).hasSize(1);
    assertThat(fake.loadedPtx()).singleElement().asString().contains("atom.global." + instruction);
  }

  @Test
  void exchangesAndMasksAreOneInstructionEach() {
    MutableVec<Long> cells = p.allocate(DType.I64, 4);
    Transform.forEach(
        p,
        MANY,
        i -> {
          Atomic.exchange(cells, 0, i);
          Atomic.compareAndExchange(cells, 1, 0L, i);
          Atomic.and(cells, 2, i);
          Atomic.or(cells, 3, i);
        });
    assertThat(fake.loadedPtx())
        .singleElement()
        .asString()
        .contains(".exch.b64", ".cas.b64", "atom.global.and.b64", "atom.global.or.b64")
        .doesNotContain("ld.relaxed");
  }

  @Test
  void anExtremumWhoseOldValueIsUnusedLoadsNothing() {
    MutableVec<Double> cells = p.allocate(DType.F64, 2);
    Transform.forEach(
        p,
        MANY,
        i -> {
          Atomic.min(cells, 0, (double) i);
          Atomic.max(cells, 1, (double) i);
        });

    assertThat(fake.loadedPtx()).singleElement().asString().doesNotContain("ld.relaxed", ".cas.");
  }

  @Test
  void extremaWhoseOldValuesAreUsedSwapOnlyIfTheyShareMemory() {
    MutableVec<Double> cells = p.allocate(DType.F64, 2);
    MutableVec<Double> olds = p.allocate(DType.F64, MANY);
    for (MutableVec<Double> other : List.of(p.allocate(DType.F64, 2), cells.slice(1, 2))) {
      Transform.forEach(
          p, MANY, i -> olds.set(i, Atomic.min(cells, 0, 1.0) + Atomic.max(other, 0, 1.0)));
    }

    assertThat(fake.loadedPtx())
        .satisfiesExactlyInAnyOrder(
            apart ->
                assertThat(apart).contains("ld.relaxed", "atom.global.max").doesNotContain(".cas."),
            shared -> assertThat(shared).contains(".cas.b64").doesNotContain("atom.global.max"));
  }
}
