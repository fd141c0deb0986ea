package dev.upsweep.conformance.lambda;

import java.util.ArrayList;
import java.util.List;

/** Each of Java's operators and casts, on each type that it takes. */
final class Operators {
  static final List<String> ARITHMETIC = List.of("+", "-", "*", "/", "%");
  static final List<String> BITWISE = List.of("&", "|", "^");
  static final List<String> SHIFTS = List.of("<<", ">>", ">>>");
  static final List<String> RELATIONS = List.of("==", "!=", "<", "<=", ">", ">=");
  static final List<String> NUMERIC_TYPES =
      List.of("byte", "short", "char", "int", "long", "float", "double");

  private Operators() {}

  static List<Case> cases() {
    List<String> all = new ArrayList<>();
    for (String v : List.of("i", "l", "f", "d")) {
      ARITHMETIC.forEach(operator -> all.add(v + "0 " + operator + " " + v + "1"));
      for (String relation : RELATIONS) {
        // javac turns a negation into the opposite jump, which must still treat NaN as unordered.
        all.add("%s0 %s %s1".formatted(v, relation, v));
        all.add("!(%s0 %s %s1)".formatted(v, relation, v));
      }
      NUMERIC_TYPES.forEach(type -> all.add("(" + type + ") " + v + "0"));
      all.add("-" + v + "0");
      all.add("%s0 * %<s1 + %<s0".formatted(v));
    }
    for (String v : List.of("i", "l")) {
      BITWISE.forEach(operator -> all.add(v + "0 " + operator + " " + v + "1"));
      for (String shift : SHIFTS) {
        List.of("i1", "l1", "33", "-1").forEach(by -> all.add(v + "0 " + shift + " " + by));
      }
      // Each sort of constant divisor has a route of its own.
      for (String divisor :
          List.of(
              "0",
              "1",
              "-1",
              "2",
              "3",
              "7",
              "-8",
              "-1000",
              "Integer.MIN_VALUE",
              "Integer.MAX_VALUE")) {
        all.add(v + "0 / " + divisor);
        all.add(v + "0 % " + divisor);
      }
      all.add("~" + v + "0");
      // A compiler may be tempted to forget that these overflow.
      all.add("Math.abs(%s0) < 0".formatted(v));
      all.add("Math.abs(%s0) %% 8".formatted(v));
      all.add("-%s0 < -%<s1".formatted(v));
      all.add("%s0 - %<s1 < 0".formatted(v));
      all.add("%s0 * 2 / 2".formatted(v));
      all.add("%s0 + 1 > %<s0".formatted(v));
      all.add("Math.max(-%s0, Math.min(-%<s1, %<s0 - %<s1))".formatted(v));
    }
    List.of("&", "|", "^", "&&", "||", "==")
        .forEach(operator -> all.add("z0 " + operator + " !z1"));
    List.of("sqrt", "floor", "ceil", "rint").forEach(f -> all.add("(float) Math." + f + "(f0)"));
    all.addAll(
        List.of(
            "f0 + 0f",
            "0f - f0",
            "f0 * 0f",
            "f0 / 3f",
            "d0 + 0d",
            "0d - d0",
            "d0 / 3d",
            "Math.min(f0, 0f)",
            "Math.max(-0d, d0)",
            "Math.pow(d0, 2)",
            "l0 / Long.MIN_VALUE",
            "l0 / Long.MAX_VALUE",
            "l0 % 1_000_000_000_039L",
            "Integer.divideUnsigned(i0, -2)",
            "Long.remainderUnsigned(l0, -2)",
            "Math.fma(f0, f1, -(f0 * f1))",
            "Math.fma(d0, d1, -(d0 * d1))",
            "Math.max(Math.abs(i0), i1)",
            "Math.min(Math.min(-i0, i1), (int) l0)",
            "Math.max(Math.min(i0, 3), 0) == 3",
            "Math.max(i0 < 3 ? i0 : 3, 0) == 3",
            "Math.max(-i0 > i0 ? -i0 : i0, i1)",
            "Math.max(Math.min(Math.max(Math.min(i0, 9), 0), i1), 0)",
            "Math.max(-i0 > -i1 ? -i0 : -i1, (int) l0)",
            "Math.max(Math.abs(l0), l1)",
            "Math.max(Math.min(l0, 3), 0) == 3",
            "INTS[i0]",
            "Suit.values()[i0].weight",
            "Suit.values()[i0 & 3].score(i1)",
            "BYTES[i0 & 3] + CHARS[i1 & 1]",
            "DOUBLES[i0 % DOUBLES.length]"));
    return all.stream().map(Case::of).toList();
  }
}
