package dev.upsweep.lambda;

/**
 * What an {@link Ir.Atomic} does to an element, in one indivisible step. Each gives what the
 * element was, and orders no other access.
 */
public enum AtomicOperation {
  GET,
  /** Stores the second operand if the element, as Java sees it, has the raw bits of the first. */
  COMPARE_AND_EXCHANGE,
  /** Stores the operand. */
  EXCHANGE,
  /** Adds the operand to the element as Java sees it, and stores the sum. */
  ADD,

  /**
   * From here on, the element has 32 or 64 bits. The operand is narrowed as by a store, and then
   * combined with it in the element's own type, by Java's rules.
   */
  MIN,
  MAX,
  AND,
  OR,
  XOR;

  /** Whether it puts its operand in the element's place, so that the order of updates shows. */
  public boolean exchanges() {
    return this == COMPARE_AND_EXCHANGE || this == EXCHANGE;
  }
}
