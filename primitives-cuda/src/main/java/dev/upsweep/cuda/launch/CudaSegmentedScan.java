package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/segmented_scan.cuh. */
final class CudaSegmentedScan {
  private static final KernelFamily KERNELS = KernelCatalog.family("segmented_scan");

  /** The most words that a total's marks, and their padding, add to it. */
  private static final int MARK_WORDS = 4;

  private CudaSegmentedScan() {}

  static void run(Gpu gpu, Command.SegmentedScan command) {
    Length length = command.length();
    if (length.bound() == 0) {
      return;
    }
    List<Storage> types = command.op().type().leaves();
    boolean exclusive = command.init() != null;
    Program init = Plain.orZeros(command.init(), types);
    Program items = Stager.fit(gpu, command.items(), length);
    if (CudaWarp.isWidth(command.period())) {
      CudaWarp.fold(
          gpu,
          exclusive ? CudaWarp.Fold.EXCLUSIVE : CudaWarp.Fold.INCLUSIVE,
          new Program(items.types(), items.steps(), items.outputs().subList(0, types.size())),
          length,
          command.period(),
          command.op(),
          init,
          command.out());
      return;
    }
    Tiling tiling =
        Tiling.open(KERNELS, KERNELS.name(), WordLayout.width(types), items, command.op());
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            new Items(items, Items.Form.FLAGGED),
            Items.packed(init),
            command.op(),
            types,
            command.out()),
        tiling.tiles(length),
        parameters(gpu, tiling, length, types).then(exclusive ? 1 : 0, 0, 0, 0));
  }

  static void run(Gpu gpu, Command.ReduceRuns command) {
    Length length = command.length();
    List<Storage> types = command.op().type().leaves();
    Program items = Stager.fit(gpu, command.items(), length);
    Program keys = Stager.fit(gpu, command.keys(), length);
    Tiling tiling =
        Tiling.open(KERNELS, "reduce_runs", WordLayout.width(types), items, command.op());
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            new Items(items, Items.Form.FLAGGED),
            null,
            command.op(),
            types,
            command.out(),
            new OpenKernel.Carry(keys, command.keysOut()),
            null),
        tiling.tiles(length),
        parameters(gpu, tiling, length, types)
            .then(0, command.capacity(), command.runs().address(), gpu.mirror(Compaction.COUNT)));
  }

  private static Parameters parameters(Gpu gpu, Tiling tiling, Length length, List<Storage> types) {
    int width = WordLayout.width(types);
    int words = width + Math.max(Math.min(width, MARK_WORDS), 2);
    return new Parameters()
        .add(length)
        .add(gpu.workspace(tiling.tiles(length), words))
        .add(Tiling.prefetchDistance(width + 1));
  }
}
