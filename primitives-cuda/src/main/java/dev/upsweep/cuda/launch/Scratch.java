package dev.upsweep.cuda.launch;

import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.Storage;
import java.util.List;

/** A command's scratch block, as a buffer that programs can load from. The command frees it. */
record Scratch(long address) implements Buffer {
  static Column column(Gpu gpu, Storage type, long count) {
    return Column.of(type, new Scratch(gpu.scratch(Math.multiplyExact(count, type.bytes()))), 0);
  }

  static List<Column> columns(Gpu gpu, List<Storage> types, long count) {
    return types.stream().map(type -> column(gpu, type, count)).toList();
  }

  /** The address of cleared scratch. */
  static long zeroed(Gpu gpu, long bytes) {
    long address = gpu.scratch(bytes);
    gpu.zero(address, bytes);
    return address;
  }

  @Override
  public boolean mayAlias(Buffer other) {
    return false;
  }

  @Override
  public void free(List<Marker> uses) {}
}
