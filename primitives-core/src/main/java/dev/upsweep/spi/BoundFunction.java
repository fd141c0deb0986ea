package dev.upsweep.spi;

import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.ValueType;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user's function, with what it captures as of one call.
 *
 * @param lambda the function as it was passed in
 * @param java calls the function itself, with boxed arguments
 * @param closure its translation
 * @param captured what each of the closure's sequence slots holds
 */
public record BoundFunction(
    Serializable lambda,
    Invoker java,
    List<ValueType> parameters,
    @Nullable ValueType result,
    Supplier<Closure> closure,
    List<Captured> captured) {

  /** Any functional interface, by position. An action returns nothing useful. */
  @FunctionalInterface
  public interface Invoker extends Serializable {
    Object invoke(Object[] arguments);
  }

  /**
   * A captured vector or array.
   *
   * @param owner the object that the Java function sees
   * @param item computes the element at an index
   * @param size computes the length, at any index
   * @param columns where stores go; empty if there are none
   */
  public record Captured(
      Object owner, ElementType type, Program item, Program size, List<Column> columns) {
    /** Negative if it has to be computed. */
    public long constantSize() {
      List<Step> steps = size.steps();
      return steps.size() == 1 && steps.get(0).action() instanceof Step.Constant constant
          ? constant.bits()
          : -1;
    }
  }
}
