package dev.upsweep.internal.expr;

import dev.upsweep.Cmp;
import dev.upsweep.Fn2;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.List;
import java.util.function.BinaryOperator;

/** Views that compare items in the natural order, whatever a record's own {@code equals} says. */
public final class Comparisons {
  private Comparisons() {}

  /** Negative, zero or positive at each index, for two nodes of one type and extent. */
  private static Node compared(Node a, Node b) {
    return folded(
        a,
        b,
        Comparisons::comparedLeaves,
        (x, y) -> x.zip(y, (Integer sofar, Integer next) -> sofar != 0 ? sofar : next));
  }

  private static Node folded(Node a, Node b, BinaryOperator<Node> each, BinaryOperator<Node> fold) {
    Node result = each.apply(a.leaf(0), b.leaf(0));
    for (int leaf = 1; leaf < a.type().leaves().size(); leaf++) {
      result = fold.apply(result, each.apply(a.leaf(leaf), b.leaf(leaf)));
    }
    return result;
  }

  /** Whether {@code a} is the lower. For one leaf it is one function, which folds to one test. */
  public static Node below(Node a, Node b) {
    return a.type().leaves().size() == 1
        ? a.leaf(0).zip(b.leaf(0), precedes(natural(a.type().leaves().get(0))))
        : compared(a, b).map((Integer sign) -> sign < 0);
  }

  public static <T> Fn2<T, T, Boolean> precedes(Cmp<T> order) {
    return (a, b) -> order.compare(a, b) < 0;
  }

  private static Node comparedLeaves(Node a, Node b) {
    Cmp<?> order = natural(a.type().leaves().get(0));
    return Node.apply(UserFunction.ofComparison(order, a.type()), List.of(a, b));
  }

  public static Cmp<?> natural(Storage type) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean x, Boolean y) -> Boolean.compare(x, y);
      case FLOAT -> (Float x, Float y) -> Float.compare(x, y);
      case DOUBLE -> (Double x, Double y) -> Double.compare(x, y);
      case LONG ->
          type == Storage.U64 ? (Cmp<Long>) Long::compareUnsigned : (Cmp<Long>) Long::compare;
      default -> (Integer x, Integer y) -> Integer.compare(x, y);
    };
  }

  /** A long in a primitive's order, unless that is U64's. All NaNs have the same one. */
  public static long ordinal(Object primitive) {
    if (primitive instanceof Float x) {
      int bits = Float.floatToIntBits(x);
      return bits ^ (bits >> 31 >>> 1);
    } else if (primitive instanceof Double x) {
      long bits = Double.doubleToLongBits(x);
      return bits ^ (bits >> 63 >>> 1);
    }
    return primitive instanceof Boolean x ? (x ? 1 : 0) : ((Number) primitive).longValue();
  }

  public static Node differing(Node a, Node b) {
    // A box's own equality is the natural order's.
    return folded(
        a, b, (p, q) -> p.zip(q, (Object x, Object y) -> !x.equals(y)), Comparisons::either);
  }

  /** Each item's predecessor. The first item stands in for its own. */
  public static Node previous(Node xs) {
    return xs.at(
        new Node(new Node.OfIndex(Step.Basic.PREDECESSOR), Node.I64, xs.extent(), List.of()));
  }

  /** Whether a node is {@link #previous} of the items. */
  static boolean isPrevious(Node node, Node xs) {
    return node.form() == Node.Basic.GATHER
        && node.inputs().size() == 2
        && node.inputs().get(0) == xs
        && node.inputs().get(1).form() instanceof Node.OfIndex function
        && function.step() == Step.Basic.PREDECESSOR;
  }

  /** The flags, but true at the first item. */
  public static Node orFirst(Node flags) {
    return either(
        new Node(new Node.OfIndex(Step.Basic.IS_FIRST), Node.BOOL, flags.extent(), List.of()),
        flags);
  }

  private static Node either(Node a, Node b) {
    return a.zip(b, (Boolean x, Boolean y) -> Boolean.logicalOr(x, y));
  }

  /** Whether each item differs from the one before it. The first has none. */
  public static Node changes(Node xs) {
    return differing(previous(xs), xs);
  }

  /** As {@link #inCommonType}, where neither side can decide whether a long is signed. */
  public static List<Node> asEquals(Node first, Node second) {
    refuseAsSigned(second.type(), first.type());
    return inCommonType(first, second);
  }

  private static void refuseAsSigned(ElementType deciding, ElementType other) {
    if (deciding == Node.I64 && other == ElementType.of(Storage.U64)) {
      throw new IllegalArgumentException("no type holds both I64 and U64: cast one first");
    }
  }

  /** Both nodes in a type in whose order both keep their values, as far as there is one. */
  public static List<Node> inCommonType(Node first, Node second) {
    ElementType a = first.type();
    ElementType b = second.type();
    if (!a.value().equals(b.value())) {
      throw new IllegalArgumentException(
          "cannot put items of %s beside items of %s: convert one first".formatted(a, b));
    }
    refuseAsSigned(a, b);
    // An I64 after a U64 is taken as its bits, since that is all a lambda or a long[] can give.
    ElementType type = a == b ? a : a == ElementType.of(Storage.U32) ? b.widened() : a.widened();
    return List.of(first.converted(type), second.converted(type));
  }
}
