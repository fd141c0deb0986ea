package dev.upsweep.internal.vec;

import static java.util.Objects.requireNonNull;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.internal.expr.Atomics;
import dev.upsweep.lambda.Records;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code Atomic}, for any vector, made of {@link Atomics}. All of this is translated,
 * and every test of a class or for null is decided then.
 */
public final class Updates {
  private static final Op<Number> MIN = Ops.min();
  private static final Op<Number> MAX = Ops.max();
  private static final Op<Object> AND = Ops.and();
  private static final Op<Object> OR = Ops.or();

  private Updates() {}

  public static <T extends Number> T add(MutableVec<T> target, long index, T value) {
    return Atomics.add(memory(target), position(target, index), value);
  }

  public static <T extends Number> T subtract(MutableVec<T> target, long index, T value) {
    return add(target, index, negated(value));
  }

  public static <T extends Number> T min(MutableVec<T> target, long index, T value) {
    StridedView<T> memory = memory(target);
    long at = position(target, index);
    return memory.narrow == null ? Atomics.min(memory, at, value) : swap(memory, at, value, MIN);
  }

  public static <T extends Number> T max(MutableVec<T> target, long index, T value) {
    StridedView<T> memory = memory(target);
    long at = position(target, index);
    return memory.narrow == null ? Atomics.max(memory, at, value) : swap(memory, at, value, MAX);
  }

  public static <T> T and(MutableVec<T> target, long index, T value) {
    requireBits(value);
    StridedView<T> memory = memory(target);
    long at = position(target, index);
    return memory.narrow == null ? Atomics.and(memory, at, value) : swap(memory, at, value, AND);
  }

  public static <T> T or(MutableVec<T> target, long index, T value) {
    requireBits(value);
    StridedView<T> memory = memory(target);
    long at = position(target, index);
    return memory.narrow == null ? Atomics.or(memory, at, value) : swap(memory, at, value, OR);
  }

  public static <T> T exchange(MutableVec<T> target, long index, T value) {
    requireOneLeaf(value);
    return Atomics.exchange(memory(target), position(target, index), value);
  }

  public static <T> T compareAndExchange(MutableVec<T> target, long index, T expected, T value) {
    requireOneLeaf(value);
    return Atomics.compareAndExchange(memory(target), position(target, index), expected, value);
  }

  private static void requireBits(Object value) {
    if (!(value instanceof Integer || value instanceof Long || value instanceof Boolean)) {
      throw new IllegalArgumentException(
          "Atomic.and and or need integers or booleans: reinterpret floats as integers");
    }
  }

  private static void requireOneLeaf(Object value) {
    if (value instanceof Record) {
      throw new IllegalArgumentException(
          "a record cannot be exchanged in one step: exchange its index, or pack it in a long");
    }
  }

  public static float addToComponent(MutableVec<?> target, long index, int component, float value) {
    StridedView.FloatColumns columns = memory(target).floatColumns;
    if (columns == null) {
      throw new IllegalArgumentException("addToComponent needs records that hold only floats");
    }
    return (Float) addToColumn(columns, 0, component, position(target, index), value);
  }

  public static <R extends Record> R addToEach(MutableVec<R> target, long index, R value) {
    StridedView.FloatColumns columns = memory(target).columns;
    if (columns == null) {
      throw new IllegalArgumentException(
          "Atomic.add needs numbers, or records that hold only floats and doubles");
    }
    long at = position(target, index);
    return Records.mapLeaves(
        value, (leaf, term) -> addToColumn(columns, 0, leaf, at, (Number) term));
  }

  private static Number addToColumn(
      StridedView.@Nullable FloatColumns columns, int first, int wanted, long at, Number value) {
    if (columns == null) {
      throw new IndexOutOfBoundsException(
          "Component " + wanted + " out of bounds for a record of " + first + " floats");
    }
    return wanted == first
        ? Atomics.add(columns.first(), at, value)
        : addToColumn(columns.rest(), first + 1, wanted, at, value);
  }

  private static <T> StridedView<T> memory(MutableVec<T> target) {
    return requireNonNull(target, "target") instanceof PlacedView<T> placed
        ? placed.memory
        : (StridedView<T>) target;
  }

  private static long position(MutableVec<?> target, long index) {
    return target instanceof PlacedView<?> placed ? placed.positions.get(index) : index;
  }

  @SuppressWarnings("unchecked")
  private static <T> T swap(MutableVec<T> target, long at, T value, Op<? super T> op) {
    return compareAndSwap(target, at, value, (Op<T>) op);
  }

  /** Combines an element with an item, and returns what the element was. */
  public static <T> T compareAndSwap(MutableVec<T> target, long index, T item, Op<T> op) {
    T seen = Atomics.get(target, index);
    T expected;
    do {
      expected = seen;
      T combined = op.apply(expected, item);
      if (!haveSameBits(combined, expected)) {
        seen = Atomics.compareAndExchange(target, index, expected, combined);
      }
    } while (!haveSameBits(seen, expected));
    return expected;
  }

  private static boolean haveSameBits(Object a, Object b) {
    if (a instanceof Float x) {
      return Float.floatToRawIntBits(x) == Float.floatToRawIntBits((Float) b);
    } else if (a instanceof Double x) {
      return Double.doubleToRawLongBits(x) == Double.doubleToRawLongBits((Double) b);
    }
    return a.equals(b);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Number> T negated(T value) {
    Number negated;
    if (value instanceof Integer x) {
      negated = -x;
    } else if (value instanceof Long x) {
      negated = -x;
    } else if (value instanceof Float x) {
      negated = -x;
    } else {
      negated = -(Double) value;
    }
    return (T) negated;
  }
}
