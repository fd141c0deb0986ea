package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a merge kernel moves: the items themselves or, if they are wide, their indices in some
 * columns, from which they are gathered afterwards.
 *
 * @param columns empty if the items move themselves
 * @param moved where the kernel stores
 */
record Compared(List<Storage> types, List<Column> columns, List<Column> moved, List<Column> out) {
  private static final int MAX_WIDTH = 4;

  /** No kernel inlines more for each item: only those that merge once have longer tiles. */
  private static final int MAX_COMPARISONS = 12;

  /** A gather of this many fits a kernel's arguments. */
  private static final int MAX_GATHERED = 64;

  static boolean isWide(Program items) {
    return WordLayout.width(items.outputTypes()) > MAX_WIDTH;
  }

  static Compared themselves(Program items, List<Column> out) {
    return new Compared(items.outputTypes(), List.of(), out, out);
  }

  /** The indices start as zeros, so that they are in range whatever a failure leaves unwritten. */
  static Compared byIndex(Gpu gpu, List<Column> columns, long count, List<Column> out) {
    Column indices =
        Column.of(Storage.I64, new Scratch(Scratch.zeroed(gpu, count * Long.BYTES)), 0);
    return new Compared(List.of(Storage.I64), columns, List.of(indices), out);
  }

  /** The indices from {@code first} on. */
  static Program indices(long first) {
    Program.Builder program = new Program.Builder();
    int start = program.add(new Step.Constant(first), List.of(), Step.ALWAYS, Storage.I64);
    return program.build(
        List.of(
            program.add(
                new Step.Affine(1), List.of(Program.INDEX, start), Step.ALWAYS, Storage.I64)));
  }

  int width() {
    return WordLayout.width(types);
  }

  /**
   * The family's kernel for these items: the one that inlines less, if their functions are long or
   * it has to be quick to compile.
   *
   * @param lighter the suffix of that one's name
   */
  OpenKernel kernel(
      Gpu gpu,
      KernelFamily family,
      String prefix,
      String lighter,
      Program load,
      @Nullable Program other,
      KeyOrder order,
      @Nullable BoundFunction disorder) {
    Program keys = columns.isEmpty() ? null : Program.loading(columns.subList(0, order.leaves()));
    BoundFunction precedes = order.precedes();
    long comparison =
        (precedes == null ? 4L * order.leaves() : Weights.instructions(precedes))
            + (keys == null ? 0 : 2 * Weights.instructions(keys));
    long loading = Weights.instructions(load) + (other == null ? 0 : Weights.instructions(other));
    KernelSpec usual = family.get(prefix + "_w" + width());
    long items = usual.number("items");
    boolean inlines =
        !gpu.wantsQuickKernels()
            && items * (loading + Math.min(items / 2 + 4, MAX_COMPARISONS) * comparison)
                <= Tiling.MAX_INLINED;
    return new OpenKernel(
        inlines ? usual : family.get(usual.name() + lighter),
        Items.packed(load),
        other == null ? null : Items.packed(other),
        null,
        types,
        moved,
        null,
        new OpenKernel.Precedence(order, keys, precedes == null ? null : disorder));
  }

  /** The items of a tile of block/merge.cuh. */
  static int tileItems(KernelSpec spec) {
    int threads = spec.number("threads");
    return (threads - threads / Tiling.WARP) * spec.number("items");
  }

  /** Queues the gather, if there is one. */
  void finish(Gpu gpu, Length length) {
    int skipped = columns.size() - out.size();
    for (int from = 0; !columns.isEmpty() && from < out.size(); from += MAX_GATHERED) {
      int to = Math.min(from + MAX_GATHERED, out.size());
      Program.Builder gather = new Program.Builder();
      int index = gather.load(moved, Program.INDEX).get(0);
      Program items =
          gather.build(gather.load(columns.subList(skipped + from, skipped + to), index));
      CudaTransform.run(gpu, items, length, out.subList(from, to));
    }
  }
}
