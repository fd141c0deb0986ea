package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.MergeParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/merge.cuh. */
final class CudaMerge {
  private static final KernelFamily KERNELS = KernelCatalog.family("merge");

  /** Lanes share the search for a cut as far as a multiprocessor then has this many threads. */
  private static final int CUTTING_THREADS = 256;

  /** Up to so many times the tiles that the card holds, they find their own cuts sooner. */
  private static final int WAVES_UNCUT = 4;

  private CudaMerge() {}

  static void run(Gpu gpu, Command.Merge command) {
    long aBound = command.aLength().bound();
    long bound = aBound + command.bLength().bound();
    Command.Merge.Kind kind = command.kind();
    boolean isPlain = kind == Command.Merge.Kind.ALL;
    if (isPlain && bound == 0) {
      return;
    }
    Program a = Stager.fit(gpu, command.a(), command.aLength());
    Program b = Stager.fit(gpu, command.b(), command.bLength());
    Compared compared = Compared.themselves(a, command.out());
    Column selected = command.selected();
    if (Compared.isWide(a)) {
      List<Column> both = Scratch.columns(gpu, a.outputTypes(), bound);
      CudaTransform.run(gpu, a, command.aLength(), both);
      CudaTransform.run(
          gpu,
          b,
          command.bLength(),
          both.stream().map(column -> Column.of(column.type(), column.buffer(), aBound)).toList());
      compared = Compared.byIndex(gpu, both, command.capacity(), command.out());
      a = Compared.indices(0);
      b = Compared.indices(aBound);
      selected = selected != null ? selected : Scratch.column(gpu, Storage.I64, 1);
    }

    OpenKernel kernel =
        compared.kernel(
            gpu,
            KERNELS,
            isPlain ? "merge" + System.getProperty("x.row", "") : "sets",
            "_long",
            a,
            b,
            command.order(),
            null);
    int capacity = kernel.spec().number("threads") * kernel.spec().number("items");
    long tiles = Tiling.tiles(bound, isPlain ? capacity : Compared.tileItems(kernel.spec()));
    boolean cutsItself =
        isPlain
            && tiles <= (long) gpu.multiprocessors() * kernel.spec().number("blocks") * WAVES_UNCUT;
    boolean hasCuts = tiles > 1 && !cutsItself;
    long[] parameters = MergeParams.STRUCT.blank();
    Parameters.set(parameters, MergeParams.A, command.aLength());
    Parameters.set(parameters, MergeParams.B, command.bLength());
    if (!isPlain) {
      Parameters.set(
          parameters,
          MergeParams.WORKSPACE,
          gpu.workspace(tiles, WordLayout.words(Compaction.COUNT)));
      parameters[MergeParams.MIRROR] = gpu.mirror(Compaction.COUNT);
    }
    parameters[MergeParams.CUTS] = hasCuts ? gpu.scratch(tiles * 2 * Long.BYTES) : 0;
    parameters[MergeParams.CAPACITY] = command.capacity();
    parameters[MergeParams.SELECTED] = selected == null ? 0 : selected.address();
    parameters[MergeParams.KEEPS] =
        (kind.keepsA ? 1 : 0) | (kind.keepsB ? 2 : 0) | (kind.keepsPairs ? 4 : 0);
    if (hasCuts) {
      long spare = (long) gpu.multiprocessors() * CUTTING_THREADS / tiles;
      long lanes = Long.highestOneBit(Math.max(1, Math.min(spare, Tiling.WARP)));
      long blocks = Tiling.tiles(tiles * lanes, kernel.spec().number("threads"));
      parameters[MergeParams.CUT_LANES] = lanes;
      gpu.launch(kernel, blocks, parameters);
      parameters[MergeParams.CUT_LANES] = 0;
    }
    gpu.launch(kernel, tiles, parameters);
    compared.finish(gpu, new Length(command.capacity(), selected));
  }
}
