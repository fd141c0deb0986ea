package dev.upsweep.cuda.launch;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's struct, field by field. It starts with {@code Operands}, which open kernels ignore.
 */
final class Parameters {
  private long[] words;

  Parameters() {
    this(0, 0, 0);
  }

  Parameters(long in, long flags, long out) {
    words = new long[] {in, flags, out, 0};
  }

  Parameters add(long... more) {
    words = then(more);
    return this;
  }

  Parameters add(Length length) {
    return add(length.bound(), Tiling.countAddress(length));
  }

  Parameters add(Gpu.Workspace workspace) {
    return add(workspace.counters(), workspace.slots(), workspace.epoch());
  }

  /** As device/offsets.cuh has them; with none, there are no segments. */
  Parameters add(@Nullable Offsets offsets) {
    if (offsets == null) {
      return add(0, 0, 0, 0, 0);
    }
    Column starts = offsets.starts();
    return add(
            starts == null ? 0 : starts.address(),
            starts != null && starts.type() == Storage.U32 ? 1 : 0,
            offsets.step())
        .add(offsets.segments());
  }

  /** These fields and then some last ones, which differ from launch to launch. */
  long[] then(long... last) {
    long[] all = Arrays.copyOf(words, words.length + last.length);
    System.arraycopy(last, 0, all, words.length, last.length);
    return all;
  }
}
