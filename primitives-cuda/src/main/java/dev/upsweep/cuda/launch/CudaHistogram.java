package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.HistogramParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;

/** Launches device/histogram.cuh. */
final class CudaHistogram {
  private static final KernelFamily KERNELS = KernelCatalog.family("histogram");

  private static final Tiling SLICED = Tiling.of(KERNELS.get("slices_w1"));

  /** So many counts leave room for several blocks on a multiprocessor. */
  private static final int FEW_BINS = 11 * 1024;

  /** Past so many reads of the samples, atomics in the result are quicker. */
  private static final int MOST_SLICES = 8;

  /** Each slice computes every sample again. */
  private static final int MOST_SLICED_INSTRUCTIONS = 400;

  private static final int CACHED_BINS = 4096;

  /** A block that keeps the first bins that it meets must end soon, as the hot ones may change. */
  private static final int CACHED_TILES = 16;

  private CudaHistogram() {}

  static void run(Gpu gpu, Command.Histogram command) {
    Length length = command.length();
    Length bins = command.bins();
    if (bins.bound() == 0) {
      return;
    }
    Column out = command.out();
    boolean inPlace = out.stride() == 1 && out.type().bytes() == Long.BYTES && bins.count() == null;
    Column counts = inPlace ? out : Scratch.column(gpu, Storage.I64, bins.bound());
    gpu.clearOutput(counts.address(), bins.bound() * Long.BYTES);

    Program samples = Stager.fit(gpu, command.samples(), length);
    Program edges = command.edges();
    int width = WordLayout.width(samples.outputTypes());
    long slices = slices(gpu, command, samples);
    Tiling tiling =
        slices > 0 && bins.bound() > FEW_BINS
            ? SLICED
            : Tiling.open(gpu, KERNELS, edges == null ? "bins" : "edges", width, samples, null);
    Items.Form form = edges == null ? Items.Form.PACKED : Items.Form.ASCENDING_KEY;
    int slots = slices == 0 ? CACHED_BINS : (int) ((bins.bound() - 1) / slices + 1);
    long[] parameters = HistogramParams.STRUCT.blank();
    Parameters.set(parameters, HistogramParams.LENGTH, length);
    Parameters.set(parameters, HistogramParams.BINS, bins);
    parameters[HistogramParams.COUNTS] = counts.address();
    parameters[HistogramParams.SLOTS] = slots;
    parameters[HistogramParams.SLICES] = slices;
    gpu.launch(
        new OpenKernel(
            tiling.spec(),
            new Items(samples, form),
            edges == null ? null : new Items(edges, form),
            null,
            List.of(),
            List.of()),
        blocks(gpu, tiling, length, slices),
        (slices == 0 ? 2 : 1) * slots * Integer.BYTES,
        parameters);
    if (!inPlace) {
      Program.Builder copy = new Program.Builder();
      List<Integer> count = copy.load(List.of(counts), Program.INDEX);
      Program stored =
          copy.build(List.of(copy.add(Step.Basic.CONVERT, count, Step.ALWAYS, out.type())));
      CudaTransform.run(gpu, stored, bins, List.of(out));
    }
  }

  /** Into how many parts the bins are cut to fit shared memory, or 0 if that would not pay. */
  private static long slices(Gpu gpu, Command.Histogram command, Program samples) {
    long bins = command.bins().bound();
    if (bins <= FEW_BINS) {
      return 1;
    }
    long slices = (bins - 1) / (gpu.sharedBytesLimit() / Integer.BYTES) + 1;
    long instructions = Weights.instructions(samples);
    return command.edges() == null
            && slices <= MOST_SLICES
            && slices * instructions <= MOST_SLICED_INSTRUCTIONS
            && SLICED.canInline(gpu, instructions, 0)
        ? slices
        : 0;
  }

  private static long blocks(Gpu gpu, Tiling tiling, Length length, long slices) {
    long tiles = tiling.tiles(length);
    long resident = (long) gpu.multiprocessors() * tiling.spec().number("blocks");
    if (slices == 0) {
      return Math.min(tiles, Math.max(resident, tiles / CACHED_TILES));
    }
    // A block counts in 32 bits.
    return slices * Math.min(tiles, Math.max(resident / slices, (length.bound() >> 31) + 1));
  }
}
