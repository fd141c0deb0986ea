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
    KernelSpec spec = KERNELS.get("search_w" + WordLayout.width(sorted.program().outputTypes()));
    long[] parameters = SearchParams.STRUCT.blank();
    Parameters.set(parameters, SearchParams.NEEDLES, length);
    Parameters.set(parameters, SearchParams.SORTED, sortedLength);
    parameters[SearchParams.IS_UPPER] = command.upper() ? 1 : 0;
    gpu.launch(
        new OpenKernel(spec, needles, sorted, null, List.of(Storage.I64), List.of(command.out())),
        Tiling.tiles(length.bound(), spec.number("threads")),
        parameters);
  }
}
