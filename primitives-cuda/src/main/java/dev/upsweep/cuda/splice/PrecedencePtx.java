package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the test of whether one item comes strictly before another. */
final class PrecedencePtx {
  private static final List<Storage> ANSWER = List.of(Storage.BOOL);

  private final PtxWriter out;
  private final ValuePtx values;
  private final ProgramPtx programs;
  private final OpenKernel.Precedence precedence;

  PrecedencePtx(PtxWriter out, ProgramPtx programs, OpenKernel.Precedence precedence) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.programs = programs;
    this.precedence = precedence;
  }

  /** 1 or 0, for two items' leaves. */
  String precedes(List<Storage> types, List<String> a, List<String> b) {
    Program keys = precedence.keys();
    return programs
        .orZeros(
            ANSWER,
            null,
            abandon ->
                keys == null
                    ? compare(types, a, b, abandon)
                    : compare(
                        keys.outputTypes(), at(keys, a, abandon), at(keys, b, abandon), abandon))
        .get(0);
  }

  private List<String> at(Program keys, List<String> index, String abandon) {
    return programs.item(keys, new HashMap<>(Map.of(Program.INDEX, index.get(0))), abandon);
  }

  private List<String> compare(List<Storage> all, List<String> a, List<String> b, String abandon) {
    KeyOrder order = precedence.order();
    List<Storage> types = all.subList(0, order.leaves());
    BoundFunction function = order.precedes();
    if (function != null) {
      return programs.call(function, both(types, types), both(a, b), ANSWER, abandon);
    }
    String less = order.descending() ? less(types, b, a) : less(types, a, b);
    return List.of(values.compute(Storage.BOOL, "selp.b32", 1, 0, less));
  }

  private <T> List<T> both(List<T> a, List<T> b) {
    int leaves = precedence.order().leaves();
    return Stream.concat(a.stream().limit(leaves), b.stream().limit(leaves)).toList();
  }

  private String less(List<Storage> types, List<String> a, List<String> b) {
    int leaf = types.size() - 1;
    String less = less(types.get(leaf), a.get(leaf), b.get(leaf));
    while (--leaf >= 0) {
      Storage type = types.get(leaf);
      String notGreater = logic("not", less(type, b.get(leaf), a.get(leaf)));
      less = logic("or", less(type, a.get(leaf), b.get(leaf)), logic("and", notGreater, less));
    }
    return less;
  }

  private String less(Storage type, String a, String b) {
    int width = ValuePtx.width(type);
    return switch (type) {
      case I32, I64 -> values.test("lt.s" + width, a, b);
      case F32, F64 -> {
        // Any NaN is above every number, and the bits order the two zeros.
        String below =
            logic("and", values.test("ltu.f" + width, a, b), values.test("num.f" + width, a, a));
        String zeros =
            logic("and", values.test("eq.f" + width, a, b), values.test("lt.s" + width, a, b));
        yield logic("or", below, zeros);
      }
      default -> {
        WordPtx words = new WordPtx(out);
        yield values.test(
            "lt.u" + width, words.unsignedOrder(type, a), words.unsignedOrder(type, b));
      }
    };
  }

  private String logic(String operation, String... predicates) {
    String result = out.predicate();
    out.line(operation + ".pred " + result + ", " + String.join(", ", predicates));
    return result;
  }
}
