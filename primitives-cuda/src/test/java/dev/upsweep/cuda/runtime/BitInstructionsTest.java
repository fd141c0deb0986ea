package dev.upsweep.cuda.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Bits;
import dev.upsweep.Fn;
import dev.upsweep.Vec;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** In a lambda, each method of {@link Bits} is its PTX instruction. */
class BitInstructionsTest extends OnFakeDevice {
  private static Arguments row(String instruction, Fn<Integer, ?> lambda) {
    return Arguments.of(instruction, lambda);
  }

  static Stream<Arguments> methods() {
    return Stream.of(
        row("bfe.u32", x -> Bits.extractUnsigned(x, x, 5)),
        row("bfe.u32", x -> Bits.extractUnsigned(x.byteValue(), x, 5)),
        row("bfe.u32", x -> Bits.extractUnsigned(x.shortValue(), x, 5)),
        row("bfe.u64", x -> Bits.extractUnsigned(x.longValue(), x, 5)),
        row("bfe.s32", x -> Bits.extractSigned(x, 3, x)),
        row("bfe.s64", x -> Bits.extractSigned(x.longValue(), 3, x)),
        row("bfi.b32", x -> Bits.insert(x, 7, x, 3)),
        row("bfi.b64", x -> Bits.insert(7L, x, x, 3)),
        row("prmt.b32", x -> Bits.permute(1, 2, x)),
        row("shr.u32", x -> Bits.shiftRightAdd(9, x, 1)),
        row("shl.b32", x -> Bits.shiftLeftAdd(9, x, 1)),
        row("mul.hi.s32", x -> Bits.multiplyHigh(x, x)),
        row("mul.hi.u32", x -> Bits.unsignedMultiplyHigh(x, x)),
        row("mul.hi.u64", x -> Bits.unsignedMultiplyHigh(x.longValue(), x.longValue())),
        row("rcp.rn.f32", x -> Bits.reciprocal(x.floatValue())),
        row("rcp.rn.f64", x -> Bits.reciprocal(x.doubleValue())),
        row("sqrt.rn.f32", x -> Bits.reciprocalSqrt(x.floatValue())),
        row("rcp.rn.f64", x -> Bits.reciprocalSqrt(x.doubleValue())),
        row("cvt.rzi.f32.f32", x -> Bits.truncate(x.floatValue())),
        row("cvt.rzi.f64.f64", x -> Bits.truncate(x.doubleValue())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("methods")
  void theKernelHasTheInstruction(String instruction, Fn<Integer, ?> lambda) {
    Vec<Integer> xs = ready(10);
    p.copyOf(xs.map(lambda)).close();

    // Spliced code has registers named %up..., unlike the skeleton's.
    assertThat(fake.loadedPtx())
        .singleElement()
        .asString()
        .contains(instruction + " %up")
        .doesNotContain(".approx", "div.", ".ftz");
  }
}
