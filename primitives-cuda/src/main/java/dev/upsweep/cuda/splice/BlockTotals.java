package dev.upsweep.cuda.splice;

import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Deferrals;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.List;

/**
 * The table in shared memory where a block of device/updates.cuh totals the updates of one vector.
 * It is an array of totals, and then one of their elements' indices.
 *
 * @param entries a power of two
 * @param offset in bytes, from the first table
 */
record BlockTotals(
    BoundFunction action, Deferrals.Target target, Storage type, int entries, int offset) {
  /** Of all tables together. */
  private static final int MOST_BYTES = 48 << 10;

  private static final int MOST_TABLES = 32;
  private static final int MOST_ENTRIES = 4096;

  /** None, unless the kernel is of that family. */
  static List<BlockTotals> of(OpenKernel kernel) {
    BoundFunction action =
        kernel.spec().family().equals("updates") ? Deferrals.action(kernel.load().program()) : null;
    if (action == null) {
      return List.of();
    }
    List<Deferrals.Target> targets = Deferrals.targets(action);
    int count = Math.min(targets.size(), MOST_TABLES);
    List<BlockTotals> tables = new ArrayList<>(count);
    for (int i = 0, offset = 0; i < count; i++) {
      Storage type = AtomicPtx.termType(targets.get(i).column().type());
      int fitting = Integer.highestOneBit(MOST_BYTES / count / (type.bytes() + Integer.BYTES));
      BlockTotals table =
          new BlockTotals(action, targets.get(i), type, Math.min(fitting, MOST_ENTRIES), offset);
      tables.add(table);
      offset = table.end();
    }
    return tables;
  }

  int indicesOffset() {
    return offset + entries * type.bytes();
  }

  int end() {
    return indicesOffset() + entries * Integer.BYTES;
  }
}
