package dev.upsweep.internal.adjoint;

import static dev.upsweep.lambda.Operation.ADD;
import static dev.upsweep.lambda.Operation.CONVERT;
import static dev.upsweep.lambda.Operation.COS;
import static dev.upsweep.lambda.Operation.COSH;
import static dev.upsweep.lambda.Operation.DIVIDE;
import static dev.upsweep.lambda.Operation.EQUAL;
import static dev.upsweep.lambda.Operation.EXP;
import static dev.upsweep.lambda.Operation.HYPOT;
import static dev.upsweep.lambda.Operation.LESS;
import static dev.upsweep.lambda.Operation.LESS_OR_EQUAL;
import static dev.upsweep.lambda.Operation.LOG;
import static dev.upsweep.lambda.Operation.MULTIPLY;
import static dev.upsweep.lambda.Operation.NEGATE;
import static dev.upsweep.lambda.Operation.POW;
import static dev.upsweep.lambda.Operation.RINT;
import static dev.upsweep.lambda.Operation.SELECT;
import static dev.upsweep.lambda.Operation.SIN;
import static dev.upsweep.lambda.Operation.SINH;
import static dev.upsweep.lambda.Operation.SQRT;
import static dev.upsweep.lambda.Operation.SUBTRACT;

import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.Ir.Operand;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;

/** The derivative of each operation. */
final class Slopes {
  private final Values values;
  private final Ir.Compute compute;
  private final Kind kind;

  Slopes(Values values, Ir.Compute compute) {
    this.values = values;
    this.compute = compute;
    kind = compute.result().kind();
  }

  /** What the gradient {@code g} of the result adds to that of one operand. */
  Operand share(int operand, Operand g) {
    Operand x = compute.operands().get(0);
    Operand y = compute.operands().get(Math.min(1, compute.operands().size() - 1));
    Operand result = compute.result();
    boolean first = operand == 0;
    return switch (compute.operation()) {
      case ADD -> g;
      case SUBTRACT -> first ? g : of(NEGATE, g);
      case NEGATE -> of(NEGATE, g);
      case MULTIPLY -> times(g, first ? y : x);
      case FMA -> operand == 2 ? g : times(g, first ? y : x);
      case DIVIDE -> over(first ? g : of(NEGATE, times(g, result)), y);
      case RECIPROCAL -> of(NEGATE, times(times(g, result), result));
      case REMAINDER, IEEE_REMAINDER ->
          first ? g : times(g, of(RINT, over(of(SUBTRACT, result, x), y)));
      case ABS -> choose(test(LESS, x, number(0)), of(NEGATE, g), unlessZero(x, g));
      case MIN -> routed(test(LESS_OR_EQUAL, x, y), first, g);
      case MAX -> routed(test(LESS_OR_EQUAL, y, x), first, g);
      case SELECT -> routed(x, operand == 1, g);
      case CONVERT -> values.expression(CONVERT, x.kind(), g);
      case SQRT -> over(g, times(number(2), result));
      case CBRT -> over(g, times(number(3), times(result, result)));
      case HYPOT -> unlessZero(result, times(g, over(first ? x : y, result)));
      case POW ->
          first
              ? unlessZero(y, times(g, times(y, of(POW, x, of(SUBTRACT, y, number(1))))))
              : unlessZero(result, times(g, times(result, of(LOG, x))));
      case EXP -> times(g, result);
      case EXPM1 -> times(g, of(EXP, x));
      case LOG -> over(g, x);
      case LOG10 -> over(g, times(x, number(Math.log(10))));
      case LOG1P -> over(g, of(ADD, number(1), x));
      case SIN -> times(g, of(COS, x));
      case COS -> of(NEGATE, times(g, of(SIN, x)));
      case TAN -> times(g, onePlusSquare(result));
      case ASIN -> over(g, cosineOfArc(x));
      case ACOS -> of(NEGATE, over(g, cosineOfArc(x)));
      case ATAN -> over(g, onePlusSquare(x));
      case ATAN2 ->
          times(g, over(over(first ? y : of(NEGATE, x), of(HYPOT, x, y)), of(HYPOT, x, y)));
      case SINH -> times(g, of(COSH, x));
      case COSH -> times(g, of(SINH, x));
      case TANH -> times(g, oneMinusSquare(result));
      default -> throw new IllegalArgumentException(compute.operation() + " has no slope");
    };
  }

  private Operand cosineOfArc(Operand sine) {
    return of(SQRT, oneMinusSquare(sine));
  }

  private Operand oneMinusSquare(Operand x) {
    return times(of(SUBTRACT, number(1), x), of(ADD, number(1), x));
  }

  private Operand onePlusSquare(Operand x) {
    return of(ADD, number(1), times(x, x));
  }

  private Operand routed(Operand condition, boolean when, Operand g) {
    return when ? choose(condition, g, number(0)) : choose(condition, number(0), g);
  }

  private Operand unlessZero(Operand tested, Operand value) {
    return choose(test(EQUAL, tested, number(0)), number(0), value);
  }

  private Operand choose(Operand condition, Operand ifTrue, Operand ifFalse) {
    return of(SELECT, condition, ifTrue, ifFalse);
  }

  private Operand test(Operation comparison, Operand a, Operand b) {
    return values.expression(comparison, Kind.INT, a, b);
  }

  private Operand times(Operand a, Operand b) {
    return of(MULTIPLY, a, b);
  }

  private Operand over(Operand a, Operand b) {
    return of(DIVIDE, a, b);
  }

  private Operand of(Operation operation, Operand... operands) {
    return values.expression(operation, kind, operands);
  }

  private Operand number(double value) {
    return Values.number(value, kind);
  }
}
