package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.SegmentedReduceParams;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;

/** Launches device/segmented_reduce.cuh. */
final class CudaSegmentedReduce {
  private static final KernelFamily KERNELS = KernelCatalog.family("segmented_reduce");

  private static final Tiling DEEP = Tiling.of(KERNELS.get("segmented_reduce_w1_deep"));

  /** The average length from which {@link #DEEP} is the faster. */
  private static final int DEEP_LENGTH = 2_048;

  /** The kernel's {@code kWeight}. */
  private static final int WEIGHT = 2;

  private static final int LEAST_WINDOW = 64;

  private CudaSegmentedReduce() {}

  static void run(Gpu gpu, Command.SegmentedReduce command) {
    Length length = command.length();
    Offsets offsets = command.segments();
    long segments = offsets.segments().bound();
    if (segments == 0) {
      return;
    }
    Program items = Stager.fit(gpu, command.items(), length);
    Program inits = Stager.fit(gpu, command.inits(), offsets.segments());
    long step = offsets.step();
    if (CudaWarp.isWidth(step) && segments == -Math.floorDiv(-length.bound(), step)) {
      CudaWarp.fold(
          gpu, CudaWarp.Fold.REDUCE, items, length, step, command.op(), inits, command.out());
      return;
    }
    List<Storage> types = command.op().type().leaves();
    int width = WordLayout.width(types);
    Tiling tiling = Tiling.open(gpu, KERNELS, KERNELS.name(), width, items, command.op());
    if (width == 1
        && length.bound() / segments >= DEEP_LENGTH
        && DEEP.canInline(
            gpu, Weights.instructions(items), Weights.instructions(command.op().function()))) {
      tiling = DEEP;
    }
    int piece = Tiling.WARP * Tiling.WARP * tiling.packItems();
    int warps = tiling.threads() / Tiling.WARP;
    long places = length.bound() + segments * WEIGHT;
    // A warp's turns follow one another, so a short call is spread over all the warps that fit.
    long resident = (long) gpu.multiprocessors() * tiling.spec().number("blocks") * warps;
    int window = (int) Math.min(Math.max(places / resident + 1, LEAST_WINDOW), piece);
    long[] parameters = SegmentedReduceParams.STRUCT.blank();
    Parameters.set(parameters, SegmentedReduceParams.LENGTH, length);
    Parameters.set(parameters, SegmentedReduceParams.OFFSETS, offsets);
    parameters[SegmentedReduceParams.WINDOW] = window;
    if (offsets.longest() > piece) {
      Gpu.Workspace workspace = gpu.workspace(Tiling.tiles(places, piece), 1 + 2 * width);
      Parameters.set(parameters, SegmentedReduceParams.WORKSPACE, workspace);
    }
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            Items.packed(items),
            Items.packed(inits),
            command.op(),
            types,
            command.out()),
        Tiling.tiles(places, window * warps),
        parameters);
  }
}
