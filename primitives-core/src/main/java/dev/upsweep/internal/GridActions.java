package dev.upsweep.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.IndexAction;
import dev.upsweep.IndexAction2;
import dev.upsweep.IndexAction3;
import dev.upsweep.IndexAction4;
import dev.upsweep.Pending;
import java.util.Arrays;

/** {@code forEach} over a shape. Neighbouring threads differ in the last index. */
public final class GridActions {
  private GridActions() {}

  public static Pending forEach(StreamPolicy policy, long[] shape, IndexAction action) {
    return Transforms.forEach(policy, size(shape, 1, action), action);
  }

  public static Pending forEach(StreamPolicy policy, long[] shape, IndexAction2 action) {
    long size = size(shape, 2, action);
    return Transforms.forEach(policy, size, split(action, Divisor.of(shape[1])));
  }

  public static Pending forEach(StreamPolicy policy, long[] shape, IndexAction3 action) {
    long size = size(shape, 3, action);
    Divisor third = Divisor.of(shape[2]);
    Divisor second = Divisor.of(shape[1]);
    IndexAction2 merged =
        (ij, k) -> {
          long i = second.quotient(ij);
          action.accept(i, ij - i * second.value(), k);
        };
    return Transforms.forEach(policy, size, split(merged, third));
  }

  public static Pending forEach(StreamPolicy policy, long[] shape, IndexAction4 action) {
    size(shape, 4, action);
    Divisor second = Divisor.of(shape[1]);
    IndexAction3 merged =
        (ij, k, l) -> {
          long i = second.quotient(ij);
          action.accept(i, ij - i * second.value(), k, l);
        };
    return forEach(policy, new long[] {shape[0] * shape[1], shape[2], shape[3]}, merged);
  }

  private static IndexAction split(IndexAction2 action, Divisor last) {
    return index -> {
      long above = last.quotient(index);
      action.accept(above, index - above * last.value());
    };
  }

  private static long size(long[] shape, int indices, Object action) {
    requireNonNull(action, "action");
    long size = Layouts.size(shape);
    if (shape.length != indices) {
      throw new IllegalArgumentException(
          "the shape %s needs an action of as many indices, not %d"
              .formatted(Arrays.toString(shape), indices));
    }
    return size;
  }
}
