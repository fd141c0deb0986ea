package dev.upsweep.internal.expr;

import dev.upsweep.Fn;
import dev.upsweep.lambda.ValueType;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an order compares in place of each item. Several keys become one, their bits end to end, so
 * that every call sees one key in one direction.
 */
public record SortKey(List<Term> terms) implements Serializable {
  /**
   * One key, which breaks the ties of those before it.
   *
   * @param function null for the item itself
   * @param opposite whether it runs against the first key's direction
   */
  public record Term(@Nullable Fn<?, ?> function, boolean opposite) implements Serializable {
    private Node of(Node items) {
      return function == null ? items : keys(function, items);
    }
  }

  /** No vector holds Java's narrow types, so such keys become narrowly stored ints. */
  private static <T> Node keys(Fn<T, ?> key, Node items) {
    UserFunction function = UserFunction.of(key, items);
    ValueType result = function.translation().resultType();
    Class<?> type = result == null ? Void.class : result.javaClass();
    if (type == Character.class) {
      return items
          .map((T x) -> (int) (Character) key.apply(x))
          .converted(ElementType.of(Storage.U16));
    } else if (type == Byte.class || type == Short.class) {
      return items
          .map((T x) -> ((Number) key.apply(x)).intValue())
          .converted(ElementType.of(type == Byte.class ? Storage.I8 : Storage.I16));
    }
    return Node.apply(function, List.of(items));
  }

  private record Two(long a, long b) {}

  private record Three(Two a, long b) {}

  private record Four(Two a, Two b) {}

  private record Eight(Four a, Four b) {}

  private record Sixteen(Eight a, Eight b) {}

  private static final List<Class<?>> WORDS =
      List.of(Two.class, Three.class, Four.class, Eight.class, Sixteen.class);

  public static SortKey by(@Nullable Fn<?, ?> function) {
    return new SortKey(List.of(new Term(function, /* opposite= */ false)));
  }

  public SortKey then(Term next) {
    return new SortKey(Stream.concat(terms.stream(), Stream.of(next)).toList());
  }

  /** The key of each item. */
  public Node of(Node items) {
    if (terms.size() == 1) {
      return terms.get(0).of(items);
    }
    return joined(
        terms.stream().map(term -> term.of(items)).toList(), i -> terms.get(i).opposite());
  }

  /** One key that is in the order of several, some of which may run the opposite way. */
  public static Node joined(List<Node> keys, IntPredicate opposite) {
    Packing packing = new Packing(Node.zeros(Node.I64, keys.get(0).extent()));
    for (int i = 0; i < keys.size(); i++) {
      Node key = keys.get(i);
      for (int leaf = 0; leaf < key.type().leaves().size(); leaf++) {
        packing.add(key.leaf(leaf), opposite.test(i));
      }
    }
    return packing.finish();
  }

  /** Shifts leaves into unsigned words, the most significant first. */
  private static final class Packing {
    private final Node zero;
    private final List<Node> words = new ArrayList<>();
    private int bits;

    Packing(Node zero) {
      this.zero = zero;
    }

    void add(Node leaf, boolean opposite) {
      Storage stored = leaf.type().leaves().get(0);
      Storage type = stored.isShortFloat() ? Storage.F32 : stored;
      int width = type == Storage.BOOL ? 1 : type.bits();
      boolean signed = type.isSignedInteger() || type.kind().isFloating();
      long flip = (signed ? 1L << (width - 1) : 0) ^ (opposite ? -1 : 0);
      Node wide = leaf.map(x -> Comparisons.ordinal(x));
      for (int left = width; left > 0; ) {
        int taken = Math.min(left, Long.SIZE - bits % Long.SIZE);
        int rest = left - taken;
        Node word = bits % Long.SIZE == 0 ? zero : words.remove(words.size() - 1);
        words.add(
            word.zip(
                wide, (Long w, Long x) -> w << taken | ((x ^ flip) >>> rest & -1L >>> -taken)));
        bits += taken;
        left = rest;
      }
    }

    Node finish() {
      if (words.size() == 1) {
        return words.get(0).converted(bits > Integer.SIZE ? Node.U64 : ElementType.of(Storage.U32));
      }
      for (Class<?> record : WORDS) {
        ValueType type = ValueType.of(record);
        if (type.leaves().size() >= words.size()) {
          words.replaceAll(word -> word.map((Long unsigned) -> unsigned ^ Long.MIN_VALUE));
          while (words.size() < type.leaves().size()) {
            words.add(zero);
          }
          return new Node(Node.Basic.COLUMNS, ElementType.of(type), zero.extent(), words);
        }
      }
      throw new IllegalArgumentException(
          "the keys of this order hold %d bytes, and 128 is the most: leave some out, or start with Order.by"
              .formatted((bits + Byte.SIZE - 1) / Byte.SIZE));
    }
  }
}
