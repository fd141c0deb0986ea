package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;

/** Launches device/select.cuh. */
final class CudaSelect {
  private static final KernelFamily KERNELS = KernelCatalog.family("select");

  private CudaSelect() {}

  static void run(Gpu gpu, Command.Select command) {
    Length length = command.length();
    Compaction kernel = Compaction.of(gpu, KERNELS, command.items(), length, command.out());
    long tiles = kernel.tiling().tiles(length);
    Gpu.Workspace workspace = gpu.workspace(tiles, WordLayout.words(Compaction.COUNT));
    kernel.launch(
        gpu,
        kernel.tiling().blocks(gpu, tiles),
        kernel.values(),
        kernel.flags(),
        command.out().get(0).address(),
        0,
        length.bound(),
        Tiling.countAddress(length),
        workspace.counters(),
        workspace.slots(),
        workspace.epoch(),
        kernel.prefetchDistance(),
        command.capacity(),
        command.selected().address(),
        gpu.mirror(Compaction.COUNT));
  }
}
