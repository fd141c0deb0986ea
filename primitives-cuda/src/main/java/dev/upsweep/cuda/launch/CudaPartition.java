package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/partition.cuh. */
final class CudaPartition {
  private static final KernelFamily KERNELS = KernelCatalog.family("partition");

  private CudaPartition() {}

  static void run(Gpu gpu, Command.Partition command) {
    Compaction kernel =
        Compaction.of(gpu, KERNELS, command.items(), command.length(), command.out());
    launch(gpu, kernel, command.length(), command.out(), List.of(command.selected()));
  }

  static void run(Gpu gpu, Command.ThreeWay command) {
    List<Storage> types = command.out().stream().map(Column::type).toList();
    int width = WordLayout.width(types);
    Program program = Stager.fit(gpu, command.items(), command.length());
    Tiling tiling = Tiling.open(KERNELS, "three_way", width, program, null);
    Items items = new Items(program, Items.Form.TWICE_FLAGGED);
    OpenKernel open = new OpenKernel(tiling.spec(), items, null, null, types, command.out());
    launch(
        gpu,
        new Compaction(tiling, open, 0, 0, Tiling.prefetchDistance(width)),
        command.length(),
        command.out(),
        List.of(command.firstEnd(), command.secondEnd()));
  }

  /** Each part but the last has its end stored. */
  private static void launch(
      Gpu gpu, Compaction kernel, Length length, List<Column> out, List<Column> ends) {
    long tiles = kernel.tiling().tiles(length);
    long counts = tiles == 1 ? 0 : gpu.scratch(ends.size() * tiles * Long.BYTES);
    long[] moving = {
      kernel.values(),
      kernel.flags(),
      out.get(0).address(),
      0,
      length.bound(),
      Tiling.countAddress(length),
      kernel.prefetchDistance(),
      counts,
      ends.get(0).address(),
      ends.get(ends.size() - 1).address(),
      ends.size() == 1 ? gpu.mirror(Compaction.COUNT) : 0,
      0
    };
    if (tiles > 1) {
      long[] counting = moving.clone();
      counting[counting.length - 1] = 1;
      kernel.launch(gpu, tiles, counting);
      CudaScan.sumInPlace(gpu, counts, ends.size() * tiles);
    }
    kernel.launch(gpu, tiles, moving);
  }
}
