package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.SegmentedScanParams;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        Tiling.open(gpu, KERNELS, KERNELS.name(), WordLayout.width(types), items, command.op());
    long[] parameters = parameters(gpu, tiling, length, WordLayout.width(types));
    parameters[SegmentedScanParams.IS_EXCLUSIVE] = exclusive ? 1 : 0;
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            new Items(items, Items.Form.FLAGGED),
            Items.packed(init),
            command.op(),
            types,
            command.out()),
        tiling.blocks(gpu, tiling.tiles(length)),
        parameters);
  }

  static void run(Gpu gpu, Command.ReduceRuns command) {
    Length length = command.length();
    List<Storage> types = command.op().type().leaves();
    Program items = Stager.fit(gpu, command.items(), length);
    // Only a key of one leaf may be computed at every index.
    Program keys =
        command.keys().outputs().size() == 1
            ? Stager.fit(gpu, command.keys(), length)
            : Stager.shorten(gpu, command.keys(), length);
    int valueWidth = WordLayout.width(types);
    int commonWidth = Math.max(valueWidth, WordLayout.width(keys.outputTypes()));
    Tiling packing = packing(gpu, items, keys, command.op(), valueWidth, commonWidth);
    Tiling tiling =
        packing != null
            ? packing
            : Tiling.open(gpu, KERNELS, "fetched_runs", valueWidth, items, command.op());
    long[] parameters = parameters(gpu, tiling, length, packing != null ? commonWidth : valueWidth);
    parameters[SegmentedScanParams.CAPACITY] = command.capacity();
    parameters[SegmentedScanParams.RUNS] = command.runs().address();
    parameters[SegmentedScanParams.MIRROR] = gpu.mirror(Compaction.COUNT);
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            new Items(items, Items.Form.FLAGGED),
            packing != null ? Items.packed(keys) : null,
            command.op(),
            types,
            command.out(),
            new OpenKernel.Carry(keys, command.keysOut()),
            null),
        tiling.blocks(gpu, tiling.tiles(length)),
        parameters);
  }

  /** The row that keeps the keys beside the values, if there is one and it suits. */
  private static @Nullable Tiling packing(
      Gpu gpu, Program items, Program keys, Operator op, int valueWidth, int commonWidth) {
    // It computes every key, so none may fail that the flags do not come from.
    boolean mayComputeAll =
        keys.outputs().size() == 1
            || keys.steps().stream().noneMatch(step -> step.action() instanceof Step.Call);
    if (!mayComputeAll || commonWidth > 2 * valueWidth) {
      return null;
    }
    long loading = Weights.instructions(items) + Weights.instructions(keys);
    return KERNELS
        .find("packed_runs_w" + commonWidth)
        .map(Tiling::of)
        .filter(row -> row.canInline(gpu, loading, Weights.instructions(op.function())))
        .orElse(null);
  }

  private static long[] parameters(Gpu gpu, Tiling tiling, Length length, int width) {
    int words = width + Math.max(Math.min(width, MARK_WORDS), 2);
    long[] parameters = SegmentedScanParams.STRUCT.blank();
    Parameters.set(parameters, SegmentedScanParams.LENGTH, length);
    Parameters.set(
        parameters, SegmentedScanParams.WORKSPACE, gpu.workspace(tiling.tiles(length), words));
    parameters[SegmentedScanParams.PREFETCH_DISTANCE] = Tiling.prefetchDistance(width + 1);
    return parameters;
  }
}
