package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.WindowsParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import dev.upsweep.spi.WindowShape;
import java.util.List;

/** Launches device/windows.cuh, up the levels of totals and down again. */
record CudaWindows(Gpu gpu, Command.Windows command) {
  private static final KernelFamily KERNELS = KernelCatalog.family("windows");

  /** An item is read up to three times, so one that takes more instructions is stored first. */
  private static final int MAX_REPEATED_INSTRUCTIONS = 32;

  static void run(Gpu gpu, Command.Windows command) {
    Length length = command.length();
    if (length.bound() < command.width()) {
      return;
    }
    Program items = Stager.shorten(gpu, command.items(), length);
    if (Weights.loops(items) || Weights.instructions(items) > MAX_REPEATED_INSTRUCTIONS) {
      List<Column> computed = Scratch.columns(gpu, items.outputTypes(), length.bound());
      CudaTransform.launch(gpu, Items.packed(items), length, computed);
      items = Program.loading(computed);
    }
    new CudaWindows(gpu, command)
        .reduce(items, length.bound(), 0, new WindowShape(command.width()), command.out());
  }

  private void reduce(Program items, long bound, int level, WindowShape shape, List<Column> out) {
    List<Storage> types = command.op().type().leaves();
    Tiling usual =
        Tiling.open(gpu, KERNELS, KERNELS.name(), WordLayout.width(types), items, command.op());
    Tiling tiling =
        KERNELS
            .find(usual.spec().name() + System.getProperty("win.row", ""))
            .map(Tiling::of)
            .orElse(usual);
    int blockWindows = chunks(tiling, shape) * shape.chunk();
    boolean hasMiddle = shape.middle() > 0;
    long[] parameters = WindowsParams.STRUCT.blank();
    Parameters.set(parameters, WindowsParams.LENGTH, command.length());
    parameters[WindowsParams.LEVEL] = level;
    parameters[WindowsParams.WIDTH] = shape.width();
    parameters[WindowsParams.CHUNK] = shape.chunk();
    parameters[WindowsParams.BLOCK_WINDOWS] = blockWindows;
    parameters[WindowsParams.TAIL] = hasMiddle ? shape.seedEnd() : shape.chunk();
    parameters[WindowsParams.HAS_MIDDLE] = hasMiddle ? 1 : 0;

    // Where no middles are read, the items stand in, so that all launches may share one kernel.
    Program middles = items;
    if (hasMiddle) {
      long chunks = bound / shape.chunk();
      List<Column> totals = Scratch.columns(gpu, types, chunks);
      List<Column> above = shape.middle() == 1 ? totals : Scratch.columns(gpu, types, chunks);
      middles = Program.loading(above);
      parameters[WindowsParams.STORES_TOTALS] = 1;
      gpu.launch(
          kernel(tiling, items, middles, totals), Tiling.tiles(bound, blockWindows), parameters);
      parameters[WindowsParams.STORES_TOTALS] = 0;
      if (shape.middle() > 1) {
        reduce(Program.loading(totals), chunks, level + 1, new WindowShape(shape.middle()), above);
      }
    }
    long blocks = Tiling.tiles(shape.windows(bound), blockWindows);
    gpu.launch(kernel(tiling, items, middles, out), blocks, parameters);
  }

  /** Those of a block, which fill whole warps if they can. That also aligns its stores. */
  private static int chunks(Tiling tiling, WindowShape shape) {
    int most = (tiling.threads() * tiling.packs() - WindowShape.LONGEST_CHUNK) / shape.chunk();
    return most < Tiling.WARP ? most : most - most % Tiling.WARP;
  }

  private OpenKernel kernel(Tiling tiling, Program items, Program middles, List<Column> out) {
    return new OpenKernel(
        tiling.spec(),
        Items.packed(items),
        Items.packed(middles),
        command.op(),
        command.op().type().leaves(),
        out);
  }
}
