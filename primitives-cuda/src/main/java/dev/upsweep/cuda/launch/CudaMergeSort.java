package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches device/merge_sort.cuh. */
final class CudaMergeSort {
  private static final KernelFamily KERNELS = KernelCatalog.family("merge_sort");

  // The kernel's stages.
  private static final int MARK = 0;
  private static final int SORT = 1;
  private static final int SPLIT = 2;
  private static final int MERGE = 3;

  private static final int WAYS = 4;

  /** The blocks for each multiprocessor that share a list of tiles, whose length only they know. */
  private static final int LIST_BLOCKS = 20;

  private CudaMergeSort() {}

  static void run(Gpu gpu, Command.MergeSort command) {
    Length length = command.length();
    long count = length.bound();
    if (count == 0) {
      return;
    }
    Program items = Stager.fit(gpu, command.items(), length);
    Compared compared = Compared.themselves(items, command.out());
    if (Compared.isWide(items)) {
      List<Column> columns = Plain.columns(items);
      if (columns == null) {
        columns = Scratch.columns(gpu, items.outputTypes(), count);
        CudaTransform.run(gpu, items, length, columns);
      }
      compared = Compared.byIndex(gpu, columns, count, command.out());
      items = Compared.indices(0);
    }
    launch(
        gpu,
        compared.kernel(KERNELS, KERNELS.name(), items, null, command.order(), command.disorder()),
        compared,
        length,
        command.segments());
    compared.finish(gpu, length);
  }

  private static void launch(
      Gpu gpu, OpenKernel kernel, Compared compared, Length length, @Nullable Offsets offsets) {
    long count = length.bound();
    int threads = kernel.spec().number("threads");
    int tile = Compared.tileItems(kernel.spec());
    long windows = Tiling.tiles(count, tile);
    int passes = 0;
    for (long run = tile; run < (offsets == null ? count : offsets.longest()); run *= WAYS) {
      passes++;
    }
    long slots = offsets == null ? windows : 2 * windows;

    long bytes = count * compared.width() * Integer.BYTES;
    long odd =
        passes == 0
            ? 0
            : compared.columns().isEmpty() ? gpu.scratch(bytes) : Scratch.zeroed(gpu, bytes);
    long even =
        passes < 2
            ? 0
            : isPacked(compared) ? compared.moved().get(0).address() : gpu.scratch(bytes);
    long splits = passes == 0 ? 0 : gpu.scratch(slots * WAYS * Long.BYTES);
    Parameters parameters = new Parameters().add(length).add(offsets).add(even, odd, splits);

    long blocks = windows;
    if (offsets == null) {
      parameters.add(0, 0, 0, 0);
    } else {
      long headWords = count / Integer.SIZE + 2;
      long heads = Scratch.zeroed(gpu, (headWords + passes) * Integer.BYTES);
      parameters.add(
          heads,
          gpu.scratch((windows + 1) * 2 * Long.BYTES),
          gpu.scratch(slots * Long.BYTES),
          heads + headWords * Integer.BYTES);
      long marks = Math.max(offsets.segments().bound(), windows + 1);
      gpu.launch(kernel, Tiling.tiles(marks, threads), parameters.then(MARK, 0));
      blocks = Math.min(slots, (long) gpu.multiprocessors() * LIST_BLOCKS);
    }
    gpu.launch(kernel, windows, parameters.then(SORT, 0));
    for (int pass = 0; pass < passes; pass++) {
      gpu.launch(kernel, Tiling.tiles(slots, threads), parameters.then(SPLIT, pass));
      gpu.launch(kernel, blocks, parameters.then(MERGE, pass));
    }
  }

  /** Whether the output holds items just as the kernel's buffers do, and so can be one of them. */
  private static boolean isPacked(Compared compared) {
    Column out = compared.moved().get(0);
    return compared.types().size() == 1 && out.type().bytes() >= Integer.BYTES && out.stride() == 1;
  }
}
