package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.MergeSortParams;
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
  private static final int SPLIT_IN_WARPS = 3;
  private static final int MERGE = 4;
  private static final int MERGE_ALL = 5;

  private static final int WAYS = 4;
  private static final int JOBS = 3;

  // The sizes of the kernel's structs.
  private static final long PROGRESS_BYTES = 128;
  private static final long SPLIT_BYTES = 32;
  private static final long BORDER_BYTES = 32;

  /** The blocks for each multiprocessor that share a list of tiles, whose length only they know. */
  private static final int LIST_BLOCKS = 20;

  /**
   * A wave is as many tiles as the card holds. Up to this many, passes are short enough to share a
   * launch if there are segments, most of which need few. Otherwise that pays for only one wave.
   */
  private static final int SEGMENTED_WAVES_AT_ONCE = 16;

  /** Up to this many waves, a search's waits cost more than the loads that warps add to it. */
  private static final int WAVES_SPLIT_IN_WARPS = 6;

  private CudaMergeSort() {}

  static void run(Gpu gpu, Command.MergeSort command) {
    Length length = command.length();
    long count = length.bound();
    if (count == 0) {
      return;
    }
    if (command.segments() != null && LongSegments.suit(command, command.segments())) {
      LongSegments.sort(gpu, command, command.segments());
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
    boolean isBare = gpu.wantsQuickKernels() && command.segments() == null;
    launch(
        gpu,
        compared.kernel(
            gpu,
            KERNELS,
            KERNELS.name(),
            isBare ? "_bare" : "_long",
            items,
            null,
            command.order(),
            command.disorder()),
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
    long resident = (long) gpu.multiprocessors() * kernel.spec().number("blocks");
    boolean isBare = kernel.spec().name().endsWith("_bare");
    boolean mergesAtOnce =
        !isBare && windows <= resident * (offsets == null ? 1 : SEGMENTED_WAVES_AT_ONCE);

    long splitBytes = mergesAtOnce ? 0 : slots * SPLIT_BYTES;
    long listBytes =
        offsets == null ? 0 : (windows + 1) * BORDER_BYTES + passes * slots * Integer.BYTES;
    long progress =
        passes == 0 && offsets == null ? 0 : gpu.scratch(PROGRESS_BYTES + splitBytes + listBytes);
    long splits = progress + PROGRESS_BYTES;
    long borders = splits + splitBytes;
    long[] parameters = MergeSortParams.STRUCT.blank();
    Parameters.set(parameters, MergeSortParams.LENGTH, length);
    parameters[MergeSortParams.BUFFERS_0] = even;
    parameters[MergeSortParams.BUFFERS_1] = odd;
    parameters[MergeSortParams.PASSES] = passes;
    parameters[MergeSortParams.PROGRESS] = progress;
    parameters[MergeSortParams.SPLITS] = mergesAtOnce ? 0 : splits;
    parameters[MergeSortParams.SLOTS] = slots;

    if (offsets != null) {
      Parameters.set(parameters, MergeSortParams.OFFSETS, offsets);
      parameters[MergeSortParams.BORDERS] = borders;
      parameters[MergeSortParams.BUSY_SLOTS] = borders + (windows + 1) * BORDER_BYTES;
      gpu.launch(kernel, Tiling.tiles(windows + 1, threads), at(parameters, MARK, 0));
    }
    // While all windows run at once, the time is that of the one with the most to do.
    boolean spreadsJobs = offsets != null && windows <= resident;
    gpu.launch(kernel, spreadsJobs ? JOBS * windows : windows, at(parameters, SORT, 0));
    if (!mergesAtOnce) {
      long blocks =
          offsets == null ? windows : Math.min(slots, (long) gpu.multiprocessors() * LIST_BLOCKS);
      for (int pass = 0; pass < passes; pass++) {
        if (!isBare && windows <= resident * WAVES_SPLIT_IN_WARPS) {
          gpu.launch(kernel, Tiling.tiles(slots, 2), at(parameters, SPLIT_IN_WARPS, pass));
        } else {
          gpu.launch(kernel, Tiling.tiles(slots, threads), at(parameters, SPLIT, pass));
        }
        gpu.launch(kernel, blocks, at(parameters, MERGE, pass));
      }
    } else if (passes > 0) {
      gpu.launch(kernel, Math.min(windows, resident), at(parameters, MERGE_ALL, 0));
    }
  }

  /** Sets what differs from launch to launch. */
  private static long[] at(long[] parameters, int stage, int pass) {
    parameters[MergeSortParams.STAGE] = stage;
    parameters[MergeSortParams.PASS] = pass;
    return parameters;
  }

  /** Whether the output holds items just as the kernel's buffers do, and so can be one of them. */
  private static boolean isPacked(Compared compared) {
    Column out = compared.moved().get(0);
    return compared.types().size() == 1 && out.type().bytes() >= Integer.BYTES && out.stride() == 1;
  }
}
