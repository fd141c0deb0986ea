package dev.upsweep.cuda.ptx;

import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;
import java.util.List;
import java.util.Locale;

/**
 * The PTX of each IR operation, with Java's meaning wherever PTX has another. Float instructions
 * name their rounding, which keeps ptxas from fusing them, and none flushes subnormals.
 */
final class OperationPtx {
  /** PTX restricts a field's position and length to this range. */
  private static final int FIELD_ARGUMENT = 0xff;

  /** The truth table of {@code lop3} that gives its first operand. */
  private static final String FIRST_OPERAND = "0xf0";

  private final PtxWriter out;
  private final Registers registers;

  OperationPtx(PtxWriter out, Registers registers) {
    this.out = out;
    this.registers = registers;
  }

  void emit(Ir.Compute compute) {
    Kind kind = compute.operands().get(0).kind();
    String type = Registers.type(kind);
    String rounded = kind.isFloating() ? ".rn" + type : type;
    String bits = ".b" + Registers.width(kind);
    String unsigned = ".u" + Registers.width(kind);
    switch (compute.operation()) {
      case ADD -> plain("add" + rounded, compute);
      case SUBTRACT -> plain("sub" + rounded, compute);
      case MULTIPLY -> plain("mul" + (kind.isFloating() ? rounded : ".lo" + type), compute);
      case DIVIDE, REMAINDER -> divide(compute, kind);
      case DIVIDE_UNSIGNED -> plain("div" + unsigned, compute);
      case REMAINDER_UNSIGNED -> plain("rem" + unsigned, compute);
      case MULTIPLY_HIGH -> plain("mul.hi" + type, compute);
      case MULTIPLY_HIGH_UNSIGNED -> plain("mul.hi" + unsigned, compute);
      case NEGATE -> plain("neg" + type, compute);
      case ABS -> absolute(compute, kind);
      case MIN -> extremum("min", compute, kind);
      case MAX -> extremum("max", compute, kind);
      case AND -> logic("and", bits, compute);
      case OR -> logic("or", bits, compute);
      case XOR -> logic("xor", bits, compute);
      case SHIFT_LEFT -> shift("shl" + bits, compute, kind);
      case SHIFT_RIGHT -> shift("shr" + type, compute, kind);
      case SHIFT_RIGHT_UNSIGNED -> shift("shr" + unsigned, compute, kind);
      case BIT_COUNT -> plain("popc" + bits, compute);
      case LEADING_ZEROS -> plain("clz" + bits, compute);
      case REVERSE_BITS -> plain("brev" + bits, compute);
      case EXTRACT_UNSIGNED -> extract("bfe" + unsigned, compute);
      case EXTRACT_SIGNED -> extract("bfe" + type, compute);
      case INSERT -> insert("bfi" + bits, compute);
      case PERMUTE ->
          write(
              "prmt.b32",
              registers.of(compute.result()),
              operand(compute, 0),
              operand(compute, 1),
              masked(compute, 2, 0xffff));
      case SHIFT_LEFT_CLAMPED -> clampedShift("shl.b32", compute);
      case SHIFT_RIGHT_CLAMPED -> clampedShift("shr.u32", compute);
      case RECIPROCAL -> plain("rcp" + rounded, compute);
      case TRUNCATE -> plain("cvt.rzi" + type + type, compute);
      case EQUAL -> compare("eq" + type, compute);
      case NOT_EQUAL -> compare((kind.isFloating() ? "neu" : "ne") + type, compute);
      case LESS -> compare("lt" + type, compute);
      case LESS_OR_EQUAL -> compare("le" + type, compute);
      case LESS_UNSIGNED -> compare("lt" + unsigned, compute);
      case SELECT -> {
        String condition = registers.predicate(compute.operands().get(0));
        select(compute.result(), operand(compute, 1), operand(compute, 2), condition);
        // The assembler may make an extremum of it.
        if (compute.operands().get(1) instanceof Ir.Variable
            || compute.operands().get(2) instanceof Ir.Variable) {
          keepApart(compute.result());
        }
      }
      case CONVERT -> convert(compute, kind, compute.result().kind());
      case REINTERPRET -> plain("mov" + bits, compute);
      case FMA -> plain("fma" + rounded, compute);
      case SQRT -> plain("sqrt" + rounded, compute);
      case FLOOR -> plain("cvt.rmi" + type + type, compute);
      case CEIL -> plain("cvt.rpi" + type + type, compute);
      case RINT -> plain("cvt.rni" + type + type, compute);
      default -> call(compute, kind);
    }
  }

  private void divide(Ir.Compute compute, Kind kind) {
    boolean quotient = compute.operation() == Operation.DIVIDE;
    String type = Registers.type(kind);
    String opcode = (quotient ? "div" : "rem") + type;
    if (kind.isFloating()) {
      if (quotient) {
        plain("div.rn" + type, compute);
      } else {
        call(compute, kind);
      }
    } else {
      // PTX does not define MIN_VALUE / -1.
      String dividend = operand(compute, 0);
      String divisor = registers.held(compute.operands().get(1));
      String general = temporary(kind, opcode, dividend, divisor);
      String byMinusOne = quotient ? temporary(kind, "neg" + type, dividend) : "0";
      select(compute.result(), byMinusOne, general, test("eq" + type, divisor, "-1"));
    }
  }

  /** The assembler takes it that an integer {@code abs} is never negative, not even MIN_VALUE's. */
  private void absolute(Ir.Compute compute, Kind kind) {
    String type = Registers.type(kind);
    if (kind.isFloating()) {
      plain("abs" + type, compute);
    } else {
      String value = operand(compute, 0);
      write(
          "max" + type,
          registers.of(compute.result()),
          value,
          temporary(kind, "neg" + type, value));
      keepApart(compute.result());
    }
  }

  /**
   * Follows an int minimum or maximum with an identity that the assembler cannot see through. That
   * of CUDA 13.0 fuses two of them wrongly from compute 9.0 on: {@code max(max(x, -x), y)} loses
   * its negation, and {@code max(min(x, 3), 0) == 3} holds for 0.
   */
  private void keepApart(Ir.Variable extremum) {
    if (extremum.kind() == Kind.INT) {
      String register = registers.of(extremum);
      write("lop3.b32", register, register, "0", "0", FIRST_OPERAND);
    }
  }

  /** PTX orders -0.0 before 0.0 as Java does, but prefers a number to a NaN. */
  private void extremum(String name, Ir.Compute compute, Kind kind) {
    String type = Registers.type(kind);
    if (!kind.isFloating()) {
      plain(name + type, compute);
      keepApart(compute.result());
      return;
    }
    String a = operand(compute, 0);
    String b = operand(compute, 1);
    String nan = kind.isWide() ? "0d7FF8000000000000" : "0f7FC00000";
    select(compute.result(), nan, temporary(kind, name + type, a, b), test("nan" + type, a, b));
  }

  /** Conditions are combined as predicates, where the next instruction most likely wants them. */
  private void logic(String name, String bits, Ir.Compute compute) {
    Ir.Operand second = compute.operands().get(1);
    String a = registers.knownPredicate(compute.operands().get(0));
    String b = registers.knownPredicate(second);
    boolean negation = name.equals("xor") && second.equals(new Ir.Constant(1, Kind.INT));
    if (a == null || (b == null && !negation)) {
      plain(name + bits, compute);
      return;
    }
    String result = out.predicate();
    if (b == null) {
      write("not.pred", result, a);
    } else {
      write(name + ".pred", result, a, b);
    }
    registers.define(compute.result(), result);
  }

  /** PTX clamps the distance; Java takes its low bits. */
  private void shift(String opcode, Ir.Compute compute, Kind kind) {
    String distance = masked(compute, 1, Registers.width(kind) - 1);
    write(opcode, registers.of(compute.result()), operand(compute, 0), distance);
  }

  private void clampedShift(String opcode, Ir.Compute compute) {
    String distance = registers.held(compute.operands().get(1));
    write(opcode, registers.of(compute.result()), operand(compute, 0), distance);
  }

  private void extract(String opcode, Ir.Compute compute) {
    String position = masked(compute, 1, FIELD_ARGUMENT);
    String length = masked(compute, 2, FIELD_ARGUMENT);
    write(opcode, registers.of(compute.result()), operand(compute, 0), position, length);
  }

  private void insert(String opcode, Ir.Compute compute) {
    write(
        opcode,
        registers.of(compute.result()),
        operand(compute, 1),
        operand(compute, 0),
        masked(compute, 2, FIELD_ARGUMENT),
        masked(compute, 3, FIELD_ARGUMENT));
  }

  /** Some low bits of an INT operand. */
  private String masked(Ir.Compute compute, int index, int mask) {
    return compute.operands().get(index) instanceof Ir.Constant constant
        ? Long.toString(constant.bits() & mask)
        : temporary(Kind.INT, "and.b32", operand(compute, index), Integer.toString(mask));
  }

  private void compare(String relation, Ir.Compute compute) {
    registers.define(compute.result(), test(relation, operand(compute, 0), operand(compute, 1)));
  }

  private void convert(Ir.Compute compute, Kind from, Kind to) {
    String types = Registers.type(to) + Registers.type(from);
    if (from.isFloating() && !to.isFloating()) {
      // PTX saturates as Java does, but not every width turns NaN into 0.
      String value = operand(compute, 0);
      String truncated = temporary(to, "cvt.rzi" + types, value);
      select(compute.result(), "0", truncated, test("nan" + Registers.type(from), value, value));
    } else {
      boolean rounds = to.isFloating() && from != Kind.FLOAT;
      plain((rounds ? "cvt.rn" : "cvt") + types, compute);
    }
  }

  private void call(Ir.Compute compute, Kind kind) {
    String width = Integer.toString(Registers.width(kind));
    String function = compute.operation().name().toLowerCase(Locale.ROOT) + "_f" + width;
    out.require(function);
    List<String> arguments = compute.operands().stream().map(registers::held).toList();
    List<String> parameters = List.of("up_first", "up_second").subList(0, arguments.size());
    out.line("{");
    for (int i = 0; i < arguments.size(); i++) {
      out.line(".param .b" + width + " " + parameters.get(i));
      write("st.param.b" + width, "[" + parameters.get(i) + "]", arguments.get(i));
    }
    out.line(".param .b" + width + " up_result");
    write(
        "call",
        "(up_result)",
        MathLibrary.symbol(function),
        "(" + String.join(", ", parameters) + ")");
    write("ld.param.b" + width, registers.of(compute.result()), "[up_result]");
    out.line("}");
  }

  private void plain(String opcode, Ir.Compute compute) {
    String[] operands = compute.operands().stream().map(registers::of).toArray(String[]::new);
    write(opcode, registers.of(compute.result()), operands);
  }

  private void select(Ir.Variable result, String ifTrue, String ifFalse, String predicate) {
    write("selp" + Registers.type(result.kind()), registers.of(result), ifTrue, ifFalse, predicate);
  }

  private String test(String relation, String a, String b) {
    String predicate = out.predicate();
    write("setp." + relation, predicate, a, b);
    return predicate;
  }

  private String temporary(Kind kind, String opcode, String... operands) {
    String register = out.register(kind);
    write(opcode, register, operands);
    return register;
  }

  private String operand(Ir.Compute compute, int index) {
    return registers.of(compute.operands().get(index));
  }

  private void write(String opcode, String target, String... operands) {
    out.line(opcode + " " + target + ", " + String.join(", ", operands));
  }
}
