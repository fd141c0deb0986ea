package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.TransformParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;

/** Launches device/transform.cuh. */
final class CudaTransform {
  private static final KernelFamily KERNELS = KernelCatalog.family("transform");

  /** So many loads of one item keep memory busy, with no need for more items a thread. */
  private static final int MANY_GATHERS = 8;

  private static final Tiling BY_2 = Tiling.of(KERNELS.get("transform_by2"));
  private static final Tiling BY_4 = Tiling.of(KERNELS.get("transform_by4"));
  private static final Tiling LONG = Tiling.of(KERNELS.get("transform_long"));
  private static final Tiling IN_TURNS = Tiling.of(KERNELS.get("transform_turns"));
  private static final long MIN_BLOCKS_A_MULTIPROCESSOR = 64;
  private static final int SHORT_ACTION = 100;

  private CudaTransform() {}

  static void run(Gpu gpu, Program items, Length length, List<Column> out) {
    if (length.bound() == 0) {
      return;
    }
    boolean isFill = out.size() == 1 && items.steps().size() == 1 && Plain.isAligned(out.get(0));
    if (isFill && items.steps().get(0).action() instanceof Step.Constant value) {
      Tiling tiling = Tiling.of(KERNELS.get("fill_" + out.get(0).type().bits()));
      long[] parameters = parameters(length);
      Parameters.setOperands(
          parameters,
          TransformParams.OPERANDS,
          /* in= */ 0,
          /* flags= */ 0,
          out.get(0).address(),
          value.bits());
      gpu.launch(tiling.spec(), tiling.tiles(length), tiling.threads(), 0, parameters);
    } else if (!out.isEmpty() || !CudaUpdates.run(gpu, items, length)) {
      launch(gpu, Items.packed(Stager.shorten(gpu, items, length)), length, out);
    }
  }

  /** Launches a program that is known to fit one kernel. */
  static void launch(Gpu gpu, Items items, Length length, List<Column> out) {
    List<Storage> stored = Column.types(out);
    // A store should be at most 16 bytes a thread, or it would write half sectors.
    Tiling tiling = BY_4;
    for (int i = 0; i < stored.size(); i++) {
      tiling = stored.get(i).bytes() == Long.BYTES ? BY_2 : tiling;
    }
    long turns = 1;
    // Actions and gathers load one item at a time, so neighbouring indices go to neighbouring
    // lanes.
    if (out.isEmpty()
        || gathersMany(items.program())
        || Stager.loopsOnFew(gpu, items.program(), length)
        || !tiling.canInline(gpu, Weights.instructions(items.program()) + 2L * out.size(), 0)) {
      turns = out.isEmpty() ? turns(gpu, items.program(), length) : 1;
      tiling = turns > 1 ? IN_TURNS : LONG;
    }
    long[] parameters = parameters(length);
    parameters[TransformParams.TURNS] = turns;
    gpu.launch(
        new OpenKernel(tiling.spec(), items, null, null, stored, out),
        (tiling.tiles(length) + turns - 1) / turns,
        parameters);
  }

  /**
   * To start a block and read its alarms takes as long as a short action, so many tiles share that
   * cost. A long action would only lose registers to the loop.
   */
  private static long turns(Gpu gpu, Program action, Length length) {
    long most = IN_TURNS.tiles(length) / (MIN_BLOCKS_A_MULTIPROCESSOR * gpu.multiprocessors());
    return most > 1 && Weights.instructions(action) <= SHORT_ACTION && !Weights.loops(action)
        ? Math.min(most, IN_TURNS.spec().number("turns"))
        : 1;
  }

  private static long[] parameters(Length length) {
    long[] parameters = TransformParams.STRUCT.blank();
    Parameters.set(parameters, TransformParams.LENGTH, length);
    return parameters;
  }

  private static boolean gathersMany(Program program) {
    int gathers = 0;
    for (int i = 0; i < program.steps().size(); i++) {
      Step step = program.steps().get(i);
      if (step.action() instanceof Step.Load && step.operands().get(0) != Program.INDEX) {
        gathers++;
      }
    }
    return gathers >= MANY_GATHERS;
  }
}
