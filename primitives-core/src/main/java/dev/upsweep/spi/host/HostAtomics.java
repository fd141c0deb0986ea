package dev.upsweep.spi.host;

import dev.upsweep.lambda.Arithmetic;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Operation;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Storage;

/** The meaning of every {@link AtomicOperation}. The caller keeps other threads off the element. */
public final class HostAtomics {
  private HostAtomics() {}

  /** Updates an item, and returns what it was. The operands and the result are Java bits. */
  public static long update(
      AtomicOperation operation, Column column, long index, long... operands) {
    Storage type = column.type();
    long stored = HostColumns.get(column, index);
    long old = type.widen(stored);
    if (operation == AtomicOperation.COMPARE_AND_EXCHANGE) {
      if (old == operands[0]) {
        HostColumns.set(column, index, type.narrow(operands[1]));
      }
    } else if (operation == AtomicOperation.EXCHANGE) {
      HostColumns.set(column, index, type.narrow(operands[0]));
    } else if (operation == AtomicOperation.ADD) {
      long sum = Arithmetic.evaluate(Operation.ADD, type.kind(), type.kind(), old, operands[0]);
      HostColumns.set(column, index, type.narrow(sum));
    } else if (operation != AtomicOperation.GET) {
      HostColumns.set(column, index, combined(operation, type, stored, type.narrow(operands[0])));
    }
    return old;
  }

  private static long combined(AtomicOperation operation, Storage type, long a, long b) {
    boolean picks = operation == AtomicOperation.MIN || operation == AtomicOperation.MAX;
    if (picks && !type.kind().isFloating()) {
      return (type.compare(a, b) < 0) == (operation == AtomicOperation.MIN) ? a : b;
    }
    Operation plain = Operation.valueOf(operation.name());
    return type.narrow(
        Arithmetic.evaluate(plain, type.kind(), type.kind(), type.widen(a), type.widen(b)));
  }
}
