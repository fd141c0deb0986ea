package dev.upsweep.internal.ops;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.internal.expr.Atomics;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Operation;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import org.jspecify.annotations.Nullable;

/** The operators that one atomic operation applies. */
public final class AtomicOperators {
  private AtomicOperators() {}

  /** That of a built-in, or of a lambda that does nothing else, on operands of a type. */
  public static @Nullable AtomicOperation of(Composition steps, Op<?> op, ElementType type) {
    BuiltIn builtIn = BuiltIn.of(op);
    if (builtIn != null) {
      return switch (builtIn) {
        case SUM -> AtomicOperation.ADD;
        case PRODUCT -> null;
        case MIN -> AtomicOperation.MIN;
        case MAX -> AtomicOperation.MAX;
        case AND -> AtomicOperation.AND;
        case OR -> AtomicOperation.OR;
        case XOR -> AtomicOperation.XOR;
      };
    }
    Operation only =
        type.isRecord() ? null : Operators.bind(steps.question(), op, type).exactOperation(0);
    return only == null || only == Operation.MULTIPLY ? null : AtomicOperation.valueOf(only.name());
  }

  public static <T> Deposit<T> updating(Node out, AtomicOperation operation) {
    MutableVec<T> target = MemoryView.owning(out);
    return switch (operation) {
      case ADD -> (index, item) -> Atomics.add(target, index, item);
      case MIN -> (index, item) -> Atomics.min(target, index, item);
      case MAX -> (index, item) -> Atomics.max(target, index, item);
      case AND -> (index, item) -> Atomics.and(target, index, item);
      case OR -> (index, item) -> Atomics.or(target, index, item);
      case XOR -> (index, item) -> Atomics.xor(target, index, item);
      case GET, EXCHANGE, COMPARE_AND_EXCHANGE ->
          throw new IllegalArgumentException(operation + " combines nothing");
    };
  }
}
