package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.kernels.Structs.SearchParams;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/search.cuh. */
final class CudaSearch {
  private static final KernelFamily KERNELS = KernelCatalog.family("search");

  /** Fewer needles, or fewer items, do not repay the launch that builds a tree. */
  private static final long LEAST_NEEDLES = 1 << 18;

  private static final long LEAST_ITEMS = 1 << 14;

  /** Each key of the tree costs a probe, which so many needles then share. */
  private static final long NEEDLES_A_KEY = 4;

  /** A deeper tree would not stay in the L2 cache. */
  private static final long MOST_TREE_BYTES = 32 << 20;

  private CudaSearch() {}

  static void run(Gpu gpu, Command.Search command) {
    Length length = command.length();
    Length sortedLength = command.sortedLength();
    if (length.bound() == 0) {
      return;
    }
    Items.Form form = command.descending() ? Items.Form.DESCENDING_KEY : Items.Form.ASCENDING_KEY;
    Items needles = new Items(Stager.shorten(gpu, command.needles(), length), form);
    Items sorted = new Items(Stager.shorten(gpu, command.sorted(), sortedLength), form);
    int width = WordLayout.width(sorted.program().outputTypes());
    KernelSpec spec = KERNELS.get("search_w" + width);
    OpenKernel kernel =
        new OpenKernel(spec, needles, sorted, null, List.of(Storage.I64), List.of(command.out()));
    int threads = spec.number("threads");
    long[] parameters = SearchParams.STRUCT.blank();
    Parameters.set(parameters, SearchParams.NEEDLES, length);
    Parameters.set(parameters, SearchParams.SORTED, sortedLength);
    parameters[SearchParams.IS_UPPER] = command.upper() ? 1 : 0;
    // A function could fail on an item that no needle leads to.
    if (length.bound() >= LEAST_NEEDLES
        && sortedLength.bound() >= LEAST_ITEMS
        && Plain.columns(sorted.program()) != null) {
      int steps = spec.number("steps");
      long keyBytes = (long) width * Integer.BYTES;
      long worthwhile = Math.min(length.bound() / NEEDLES_A_KEY, sortedLength.bound());
      long keys = Math.min(worthwhile, MOST_TREE_BYTES / keyBytes);
      int tiers = Long.numberOfTrailingZeros(Long.highestOneBit(keys)) / steps;
      long slots = 2L << (tiers * steps);
      parameters[SearchParams.TREE] = gpu.scratch(slots * keyBytes);
      parameters[SearchParams.TIERS] = tiers;
      parameters[SearchParams.BUILDS] = 1;
      gpu.launch(kernel, Tiling.tiles(slots, threads), parameters);
      parameters[SearchParams.BUILDS] = 0;
    }
    gpu.launch(kernel, Tiling.tiles(length.bound(), threads), parameters);
  }
}
