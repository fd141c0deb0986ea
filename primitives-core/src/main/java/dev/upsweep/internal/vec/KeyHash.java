package dev.upsweep.internal.vec;

import dev.upsweep.lambda.Records;
import java.util.SplittableRandom;

/** Hashes elements of any type, for lambdas to inline. Equal keys of a sort have equal hashes. */
public final class KeyHash {
  // Drawn anew in each JVM, so that nobody can choose keys that collide. No result depends on them.
  private static final long FIRST_FACTOR = new SplittableRandom().nextLong() | 1;
  private static final long SECOND_FACTOR = new SplittableRandom().nextLong() | 1;

  private KeyHash() {}

  /** Its high bits are the best mixed. */
  public static long of(Object key) {
    return key instanceof Record ? Records.foldLeaves(key, 0, KeyHash::with) : with(0, key);
  }

  /**
   * A quicker hash, for a table that gives up on keys that collide. Its high bits keep consecutive
   * integers apart.
   */
  public static int spread(Object key) {
    return key instanceof Record
        ? (int) (of(key) >>> Integer.SIZE)
        : Long.hashCode(bits(key)) * 0x9e37_79b9;
  }

  /** Whatever a record's own {@code equals} says. */
  public static boolean areEqual(Object a, Object b) {
    return a instanceof Record ? Records.compare(a, b) == 0 : a.equals(b);
  }

  private static long with(long hash, Object leaf) {
    long x = hash ^ bits(leaf);
    x = (x ^ (x >>> Integer.SIZE)) * FIRST_FACTOR;
    return (x ^ (x >>> Integer.SIZE)) * SECOND_FACTOR;
  }

  /** What tells a leaf from others of its type. Only a long or a double has more than 32 bits. */
  @SuppressWarnings("EnumOrdinal") // It is what a vector stores.
  static long bits(Object leaf) {
    if (leaf instanceof Long x) {
      return x;
    } else if (leaf instanceof Enum<?> x) {
      return x.ordinal();
    } else if (leaf instanceof Double x) {
      return Double.doubleToLongBits(x);
    }
    return Integer.toUnsignedLong(leaf.hashCode());
  }
}
