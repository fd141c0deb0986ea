package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.TransformParams;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Deferrals;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.ArrayList;
import java.util.List;

/** Launches device/updates.cuh, for an action with atomic updates that no index can observe. */
final class CudaUpdates {
  private static final KernelFamily KERNELS = KernelCatalog.family("updates");
  private static final Tiling BY_4 = Tiling.of(KERNELS.get("updates_by4"));
  private static final Tiling LONG = Tiling.of(KERNELS.get("updates_long"));

  /** Fewer updates are soon done, even if they are all of one element. */
  private static final long LEAST_ITEMS = 1 << 13;

  /** A longer action may need more registers than the threads of these large blocks have. */
  private static final int MOST_INSTRUCTIONS = 2000;

  private static final int SHORT_ACTION = 300;

  /** A block keeps the first elements that it meets, and the hot ones may change. */
  private static final int MOST_BLOCK_ITEMS = 1 << 16;

  private static final int RESIDENT_BLOCKS = 4;

  /** The indices of an action that loops may differ in cost, and more blocks even that out. */
  private static final int LOOPING_WAVES = 16;

  /** So many ints stay in the cache. */
  private static final long MOST_WIDENED = 1 << 22;

  private static final int WIDENED_TO_AN_ITEM = 16;

  /** The sums for a column of narrow integers, in ints, which the hardware can add to. */
  private record Widened(Column target, Column sums, long size) {
    void addToTarget(Gpu gpu) {
      Program.Builder program = new Program.Builder();
      List<Integer> terms = new ArrayList<>();
      for (int term : program.load(List.of(target, sums), Program.INDEX)) {
        terms.add(program.add(Step.Basic.CONVERT, List.of(term), Step.ALWAYS, Storage.I64));
      }
      int sum = program.add(new Step.Affine(1), terms, Step.ALWAYS, Storage.I64);
      int stored = program.add(Step.Basic.CONVERT, List.of(sum), Step.ALWAYS, target.type());
      CudaTransform.run(
          gpu, program.build(List.of(stored)), new Length(size, null), List.of(target));
    }
  }

  private CudaUpdates() {}

  /** Returns false, having done nothing, unless the program is such an action and this pays. */
  static boolean run(Gpu gpu, Program program, Length length) {
    BoundFunction action = length.bound() < LEAST_ITEMS ? null : Deferrals.action(program);
    if (action == null || Weights.instructions(action) > MOST_INSTRUCTIONS) {
      return false;
    }
    List<Deferrals.Target> targets = Deferrals.targets(action);
    if (targets.isEmpty()) {
      return false;
    }
    Program items = Stager.shorten(gpu, program, length);
    List<Widened> widened = new ArrayList<>(0);
    for (Deferrals.Target target : targets) {
      long size = action.captured().get(target.slot()).constantSize();
      if (isWorthWidening(target.column(), size, length)) {
        Column sums = Scratch.column(gpu, Storage.I32, size);
        gpu.zero(sums.address(), size * Integer.BYTES);
        widened.add(new Widened(target.column(), sums, size));
        items = Deferrals.redirected(items, target.slot(), sums);
      }
    }
    launch(gpu, items, length);
    widened.forEach(each -> each.addToTarget(gpu));
    return true;
  }

  private static boolean isWorthWidening(Column column, long size, Length length) {
    return column.type().bytes() < Integer.BYTES
        && !column.type().isShortFloat()
        && column.stride() != 0
        && size > 0
        && size <= Math.min(MOST_WIDENED, WIDENED_TO_AN_ITEM * length.bound());
  }

  private static void launch(Gpu gpu, Program items, Length length) {
    long resident = (long) RESIDENT_BLOCKS * gpu.multiprocessors();
    Step action = items.steps().get(items.steps().size() - 1);
    long instructions = Weights.instructions(items);
    // Only the loads of an action's arguments can be made ahead of it.
    boolean loadsAhead =
        items.steps().size() > 1
            && instructions <= SHORT_ACTION
            && BY_4.tiles(length) >= resident
            && BY_4.canInline(gpu, instructions, 0);
    Tiling tiling = loadsAhead ? BY_4 : LONG;
    long waves =
        Math.max(
            (length.bound() - 1) / (resident * MOST_BLOCK_ITEMS) + 1,
            Weights.loops(action) ? LOOPING_WAVES : 1);
    long tiles = tiling.tiles(length);
    long turns = (tiles - 1) / (resident * waves) + 1;
    long[] parameters = TransformParams.STRUCT.blank();
    Parameters.set(parameters, TransformParams.LENGTH, length);
    parameters[TransformParams.TURNS] = turns;
    gpu.launch(
        new OpenKernel(tiling.spec(), Items.packed(items), null, null, List.of(), List.of()),
        (tiles - 1) / turns + 1,
        parameters);
  }
}
