package dev.upsweep.reference;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The contract's prefixes: E(i) = E(j) ⊕ R(j, i), where j is i without its lowest set bit.
 *
 * <p>After i items a stack holds one run for each set bit of i, the longest at the bottom. Each has
 * its total R, and the prefix E at its end.
 */
final class Prefixes<T> {
  private record Run<T>(T total, T prefix) {}

  private final Deque<Run<T>> runs = new ArrayDeque<>();
  private final @Nullable T init;
  private final BinaryOperator<T> op;
  private long count;

  Prefixes(@Nullable T init, BinaryOperator<T> op) {
    this.init = init;
    this.op = op;
  }

  /** Takes the next item, and returns the prefix that ends with it. */
  T add(T item) {
    T total = item;
    for (int merges = Long.numberOfTrailingZeros(++count); merges > 0; merges--) {
      total = op.apply(runs.pop().total(), total);
    }
    T before = runs.isEmpty() ? init : runs.element().prefix();
    runs.push(new Run<>(total, before == null ? total : op.apply(before, total)));
    return runs.element().prefix();
  }
}
