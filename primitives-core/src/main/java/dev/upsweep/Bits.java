package dev.upsweep;

import dev.upsweep.lambda.BitOperations;

/**
 * A GPU's bit operations. They are plain Java on the host, and the native instructions in a lambda
 * on a GPU, with the same results.
 *
 * <p>Bit fields are as in PTX. Only the low 8 bits of a position or a length count. A field of no
 * length is 0, and inserting it changes nothing. A field stops at the word's top bit, which is then
 * a signed field's sign.
 */
public final class Bits {
  private Bits() {}

  /** The field, padded with zeros. */
  public static long extractUnsigned(long word, int position, int length) {
    return BitOperations.extractUnsigned(word, position, length);
  }

  public static int extractUnsigned(int word, int position, int length) {
    return BitOperations.extractUnsigned(word, position, length);
  }

  public static int extractUnsigned(short word, int position, int length) {
    return extractUnsigned(Short.toUnsignedInt(word), position, length);
  }

  public static int extractUnsigned(byte word, int position, int length) {
    return extractUnsigned(Byte.toUnsignedInt(word), position, length);
  }

  /** The field, padded with its top bit. */
  public static long extractSigned(long word, int position, int length) {
    return BitOperations.extractSigned(word, position, length);
  }

  /** Serves bytes and shorts too, since widening one repeats its top bit. */
  public static int extractSigned(int word, int position, int length) {
    return BitOperations.extractSigned(word, position, length);
  }

  /** The word, with its field replaced by the low bits of {@code field}. */
  public static long insert(long word, long field, int position, int length) {
    return BitOperations.insert(word, field, position, length);
  }

  /** Serves bytes and shorts too: cast the result. */
  public static int insert(int word, int field, int position, int length) {
    return BitOperations.insert(word, field, position, length);
  }

  /**
   * Four of the eight bytes of {@code low} (0 to 3) and {@code high} (4 to 7). Each of the
   * selector's four low nibbles picks one, and if its top bit is set spreads that byte's sign.
   */
  public static int permute(int low, int high, int selector) {
    return BitOperations.permute(low, high, selector);
  }

  /** {@code (x >>> shift) + addend}, where an unsigned shift of 32 or more leaves nothing. */
  public static int shiftRightAdd(int x, int shift, int addend) {
    return BitOperations.shiftRightClamped(x, shift) + addend;
  }

  /** {@code (x << shift) + addend}, where an unsigned shift of 32 or more leaves nothing. */
  public static int shiftLeftAdd(int x, int shift, int addend) {
    return BitOperations.shiftLeftClamped(x, shift) + addend;
  }

  public static int add3(int a, int b, int c) {
    return a + b + c;
  }

  /** The upper half of the signed product. */
  public static int multiplyHigh(int a, int b) {
    return BitOperations.multiplyHigh(a, b);
  }

  /** The upper half of the unsigned product. */
  public static int unsignedMultiplyHigh(int a, int b) {
    return BitOperations.multiplyHighUnsigned(a, b);
  }

  public static long unsignedMultiplyHigh(long a, long b) {
    return BitOperations.multiplyHighUnsigned(a, b);
  }

  /** {@code 1 / x}, correctly rounded. */
  public static float reciprocal(float x) {
    return BitOperations.reciprocal(x);
  }

  public static double reciprocal(double x) {
    return BitOperations.reciprocal(x);
  }

  /** {@code 1 / sqrt(x)}, each step correctly rounded, so that every policy gives the same bits. */
  public static float reciprocalSqrt(float x) {
    return reciprocal((float) Math.sqrt(x));
  }

  public static double reciprocalSqrt(double x) {
    return reciprocal(Math.sqrt(x));
  }

  /** Rounds towards zero. */
  public static float truncate(float x) {
    return BitOperations.truncate(x);
  }

  public static double truncate(double x) {
    return BitOperations.truncate(x);
  }
}
