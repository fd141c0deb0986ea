package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.Storage;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;

/**
 * Atomic updates of one element, with Java's meaning wherever the hardware has another. A term is
 * an operand of those that combine, in a form in which terms can be combined with each other first.
 */
final class AtomicPtx {
  /** 2^-100. A subnormal changes no sum with a float this large, and no such sum is subnormal. */
  private static final String SAFE_ADDEND = "0f0D800000";

  private final PtxWriter out;
  private final ValuePtx values;
  private final Storage type;
  private final boolean isShared;
  private final String space;
  private final String address;
  private final String place;
  private final int width;

  private AtomicPtx(PtxWriter out, Storage type, boolean isShared, String address) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.type = type;
    this.isShared = isShared;
    this.address = address;
    space = isShared ? "shared." : "global.";
    place = "[" + address + "]";
    width = ValuePtx.width(type);
  }

  static AtomicPtx global(PtxWriter out, Storage type, String address) {
    return new AtomicPtx(out, type, /* isShared= */ false, address);
  }

  /** One that only takes {@link #applyUnseen}. */
  static AtomicPtx shared(PtxWriter out, Storage type, String address) {
    return new AtomicPtx(out, type, /* isShared= */ true, address);
  }

  static Storage termType(Storage element) {
    return element.bits() < Integer.SIZE ? element.widened() : element;
  }

  /** A NaN becomes the one that wins a {@link #floatingExtremum}. */
  static String term(PtxWriter out, Storage element, AtomicOperation operation, String operand) {
    ValuePtx values = new ValuePtx(out);
    Storage type = termType(element);
    if (operation == AtomicOperation.ADD || !type.kind().isFloating()) {
      return values.narrow(type, operand);
    }
    String isNan = values.test("nan.f" + type.bits(), operand, operand);
    return values.compute(type, "selp.b" + type.bits(), winner(operation, type), operand, isNan);
  }

  /** The operands and the result are as the translator's functions have them. */
  String update(Ir.Atomic atomic, IrFunction action, NanGuard guard, List<String> operands) {
    AtomicOperation operation = atomic.operation();
    String old =
        switch (operation) {
          case GET -> load();
          case COMPARE_AND_EXCHANGE -> compareAndExchange(operands.get(0), operands.get(1));
          case EXCHANGE ->
              applyWithPeers(
                  operation, values.narrow(type, operands.get(0)), action.usesOldValue(atomic));
          case ADD, MIN, MAX, AND, OR, XOR -> {
            String term = term(out, type, operation, operands.get(0));
            // Old floats would show that terms were combined first.
            yield guard != NanGuard.NONE
                    || (type.kind().isFloating()
                        && action.atomics().stream().anyMatch(action::usesOldValue))
                ? apply(operation, guard, term)
                : applyWithPeers(operation, term, action.usesOldValue(atomic));
          }
        };
    return values.widen(type, old);
  }

  /** For an update that is seldom contended, or is in shared memory, and that nothing observes. */
  void applyUnseen(AtomicOperation operation, String term) {
    boolean isLoop =
        isShared
            ? width == Long.SIZE || (type == Storage.F32 && operation == AtomicOperation.ADD)
            : type.bits() < Integer.SIZE;
    if (isLoop) {
      applyWithPeers(operation, term, /* wantsOld= */ false);
    } else {
      apply(operation, NanGuard.NONE, term);
    }
  }

  private String applyWithPeers(AtomicOperation operation, String term, boolean wantsOld) {
    String old =
        new PeersPtx(
                out,
                width == Long.SIZE ? Storage.I64 : Storage.I32,
                (a, b) -> combine(operation, a, b))
            .update(address, term, total -> apply(operation, NanGuard.NONE, total), wantsOld);
    return wantsOld && operation == AtomicOperation.ADD && type.bits() < Integer.SIZE
        ? values.narrow(type, old)
        : old;
  }

  /** Gives the stored bits that the element had. */
  String apply(AtomicOperation operation, NanGuard guard, String term) {
    if (operation == AtomicOperation.EXCHANGE) {
      return type.bits() < Integer.SIZE ? withinWord((old, done) -> term) : atom("exch.b", term);
    } else if (type.bits() < Integer.SIZE) {
      return withinWord(
          (old, done) -> values.narrow(type, combine(operation, values.widen(type, old), term)));
    } else if (type.kind().isFloating() && operation != AtomicOperation.ADD) {
      return floatingExtremum(operation, guard, term);
    }
    return type == Storage.F32 && !isShared ? addFloat(term) : atom(instruction(operation), term);
  }

  /** Of two terms. */
  private String combine(AtomicOperation operation, String a, String b) {
    if (operation == AtomicOperation.EXCHANGE) {
      return b;
    } else if (!type.kind().isFloating()) {
      return values.compute(type, instruction(operation) + width, a, b);
    } else if (operation == AtomicOperation.ADD) {
      return values.compute(type, "add.rn.f" + width, a, b);
    }
    return values.compute(
        type,
        "selp.b" + width,
        values.compute(type, unsignedOrder(operation), a, b),
        values.compute(type, signedOrder(operation), a, b),
        values.test("lt.s" + width, b, 0));
  }

  /** Without its width. */
  private String instruction(AtomicOperation operation) {
    return operation.name().toLowerCase(Locale.ROOT)
        + switch (operation) {
          case ADD -> type.kind().isFloating() ? ".f" : ".u";
          case MIN, MAX -> type.isSignedInteger() ? ".s" : ".u";
          default -> ".b";
        };
  }

  private String load() {
    return values.compute(type, "ld.relaxed.gpu.global.u" + type.bits(), place);
  }

  /** Where the result goes unused, the assembler makes this a reduction, which does not wait. */
  private String atom(String operation, String operand) {
    return values.compute(type, "atom." + space + operation + width, place, operand);
  }

  private String compareAndExchange(String expected, String value) {
    List<String> stored = List.of(values.narrow(type, expected), values.narrow(type, value));
    if (type.bits() >= Integer.SIZE) {
      return exchange(stored.get(0), replacement(expected, stored));
    }
    return withinWord(
        (old, done) -> {
          out.line("@" + values.test("ne.b32", values.widen(type, old), expected) + " bra " + done);
          return stored.get(1);
        });
  }

  private String exchange(String expected, String value) {
    return values.compute(type, "atom.global.cas.b" + width, place, expected, value);
  }

  /** No U32 is a long of more bits. If its low bits match, they are swapped for themselves. */
  private String replacement(String expected, List<String> stored) {
    if (type != Storage.U32) {
      return stored.get(1);
    }
    String fits = values.test("eq.b64", values.widen(type, stored.get(0)), expected);
    return word32("selp.b32", stored.get(1), stored.get(0), fits);
  }

  /**
   * Swaps the aligned word around the element, again whenever a neighbour has changed.
   *
   * @param replace makes the new bits from the old, or jumps to the label that it is given
   */
  private String withinWord(BinaryOperator<String> replace) {
    String word = "[" + values.compute(Storage.I64, "and.b64", address, -Integer.BYTES) + "]";
    String byteInWord = word32("and.b32", word32("cvt.u32.u64", address), Integer.BYTES - 1);
    String position = word32("shl.b32", byteInWord, 3);
    String seen = word32("ld.relaxed.gpu.global.u32", word);
    String again = out.label();
    String done = out.label();
    out.place(again);
    String old = word32("bfe.u32", seen, position, type.bits());
    String changed = word32("bfi.b32", replace.apply(old, done), seen, position, type.bits());
    out.line("@" + values.test("eq.b32", changed, seen) + " bra " + done);
    retry(word32("atom.global.cas.b32", word, seen, changed), seen, again);
    out.place(done);
    return old;
  }

  /** The hardware's addition flushes subnormals, so a tiny addend takes a compare-and-swap loop. */
  private String addFloat(String addend) {
    String old = values.register(type);
    String tiny = out.label();
    String again = out.label();
    String done = out.label();
    out.line("@" + values.test("lt.f32", word32("abs.f32", addend), SAFE_ADDEND) + " bra " + tiny);
    values.move(type, old, atom("add.f", addend));
    out.line("bra " + done);
    out.place(tiny);
    values.move(type, old, load());
    out.place(again);
    String sum = word32("add.rn.f32", old, addend);
    out.line("@" + values.test("eq.b32", sum, old) + " bra " + done);
    retry(exchange(old, sum), old, again);
    out.place(done);
    return old;
  }

  /** Goes round again, expecting what an exchange found, unless it found what it expected. */
  private void retry(String found, String expected, String again) {
    String lost = values.test("ne.b" + width, found, expected);
    values.move(type, expected, found);
    out.line("@" + lost + " bra " + again);
  }

  /**
   * Floats whose sign is clear are in the order of their bits as signed integers, and the others in
   * the reverse of that of their bits as unsigned ones, which also puts -0.0 before 0.0. One NaN
   * wins under both orders. It stands for a NaN operand, and is put back if a NaN was displaced.
   */
  private String floatingExtremum(AtomicOperation operation, NanGuard guard, String bits) {
    String signed = space + signedOrder(operation);
    String unsigned = space + unsignedOrder(operation);
    String old = values.register(type);
    String negative = values.test("lt.s" + width, bits, 0);
    String done = out.label();
    if (guard != NanGuard.NONE) {
      String again = out.label();
      values.move(type, old, load());
      out.place(again);
      String extremum = combine(operation, old, bits);
      out.line("@" + isNan(old) + " bra " + done);
      out.line("@" + values.test("eq.b" + width, extremum, old) + " bra " + done);
      if (guard == NanGuard.COMPARE_AND_SWAP) {
        retry(exchange(old, extremum), old, again);
      }
    }
    if (guard != NanGuard.COMPARE_AND_SWAP) {
      String rest = " " + old + ", " + place + ", " + bits;
      out.line("@" + negative + " atom." + unsigned + rest);
      out.line("@!" + negative + " atom." + signed + rest);
      String winning = operation == AtomicOperation.MAX ? signed : unsigned;
      out.line("@%s red.%s %s, %s".formatted(isNan(old), winning, place, winner(operation, type)));
    }
    out.place(done);
    return old;
  }

  private String signedOrder(AtomicOperation operation) {
    return (operation == AtomicOperation.MAX ? "max.s" : "min.s") + width;
  }

  private String unsignedOrder(AtomicOperation operation) {
    return (operation == AtomicOperation.MAX ? "min.u" : "max.u") + width;
  }

  private static String winner(AtomicOperation operation, Storage type) {
    return "0x"
        + Long.toHexString((-1L >>> -type.bits()) >>> (operation == AtomicOperation.MAX ? 1 : 0));
  }

  private String isNan(String value) {
    return values.test("nan.f" + width, value, value);
  }

  private String word32(String instruction, Object... operands) {
    return values.compute(Storage.I32, instruction, operands);
  }
}
