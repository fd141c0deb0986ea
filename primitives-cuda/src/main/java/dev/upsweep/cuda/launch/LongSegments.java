package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.sort.RadixSort.Segments;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.kernels.Structs.BoundParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.List;

/** Gives a sort of long segments to the radix sort, whose time does not grow with their length. */
final class LongSegments {
  private static final KernelSpec BOUND = KernelCatalog.family("sort").get("sort_bound");

  /** Shorter segments take few merges, and leave the radix sort's tiles part empty. */
  private static final long LEAST_MEAN_LENGTH = 1 << 15;

  private LongSegments() {}

  /** They must be in the natural order of one word, with at most one more as a value. */
  static boolean suit(Command.MergeSort command, Offsets offsets) {
    long count = command.length().bound();
    long segments = offsets.segments().bound();
    if (segments == 0
        || count / segments < Long.getLong("x.mean", LEAST_MEAN_LENGTH)
        || count > Segments.MOST_ITEMS
        || command.length().count() != null
        || command.order().precedes() != null
        || command.order().leaves() != 1) {
      return false;
    }
    List<Storage> types = command.items().outputTypes();
    return types.size() <= 2
        && types.stream().allMatch(type -> type.bytes() >= Integer.BYTES)
        && command.out().stream().allMatch(column -> column.stride() == 1);
  }

  static void sort(Gpu gpu, Command.MergeSort command, Offsets offsets) {
    long count = command.length().bound();
    List<Storage> types = command.items().outputTypes();
    List<Column> out = command.out();
    int keysKept = out.size() == types.size() ? 1 : 0;
    List<Column> in = Plain.columns(command.items());
    if (in == null) {
      in = new ArrayList<>(Scratch.columns(gpu, types.subList(keysKept, 1), count));
      in.addAll(out);
      CudaTransform.run(gpu, command.items(), command.length(), in);
    }
    Command.Sort sort =
        new Command.Sort(
            Program.loading(in.get(0)),
            in.size() == 1 ? null : Program.loading(in.get(1)),
            count,
            command.order().descending(),
            out.subList(0, keysKept),
            out.subList(keysKept, out.size()));
    CudaSort.run(gpu, sort, bounded(gpu, offsets, count));
  }

  private static Segments bounded(Gpu gpu, Offsets offsets, long items) {
    long count = offsets.segments().bound();
    Segments segments = new Segments(gpu.scratch((count + 1) * Integer.BYTES), count);
    long[] parameters = BoundParams.STRUCT.blank();
    Parameters.set(parameters, BoundParams.OFFSETS, offsets);
    parameters[BoundParams.COUNT] = items;
    segments.store(parameters, BoundParams.SEGMENTS);
    gpu.launch(BOUND, 1, Tiling.WARP, 0, parameters);
    return segments;
  }
}
