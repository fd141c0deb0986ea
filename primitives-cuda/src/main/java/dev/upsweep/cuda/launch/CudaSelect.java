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
        kernel
            .parameters(command.out(), length, workspace)
            .then(command.capacity(), command.selected().address(), gpu.mirror(Compaction.COUNT)));
  }
}
