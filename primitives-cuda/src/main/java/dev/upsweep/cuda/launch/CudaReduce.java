package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.ReduceParams;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;

/** Launches device/reduce.cuh. */
final class CudaReduce {
  private static final KernelFamily KERNELS = KernelCatalog.family("reduce");
  private static final Tiling WIDENING = Tiling.of(KERNELS.get("reduce_w2_widening"));

  private CudaReduce() {}

  static void run(Gpu gpu, Command.Reduce command) {
    Length length = command.length();
    List<Storage> types = command.op().type().leaves();
    int width = WordLayout.width(types);
    Program items = Stager.fit(gpu, command.items(), length);
    Plain.Match plain = Plain.match(KERNELS, items, command.op(), command.out());
    Tiling tiling = plain != null ? plain.tiling() : open(gpu, width, items, command.op());
    long tiles = tiling.tiles(length);
    long[] parameters = ReduceParams.STRUCT.blank();
    Parameters.setOperands(
        parameters,
        ReduceParams.OPERANDS,
        plain == null ? 0 : plain.in().address(),
        /* flags= */ 0,
        command.out().get(0).address(),
        command.init().get(0));
    Parameters.set(parameters, ReduceParams.LENGTH, length);
    Parameters.set(parameters, ReduceParams.WORKSPACE, gpu.workspace(tiles, width));
    parameters[ReduceParams.COMBINES_INIT] = command.combinesInit() ? 1 : 0;
    parameters[ReduceParams.MIRROR] = gpu.mirror(types);
    if (plain != null) {
      gpu.launch(tiling.spec(), tiles, tiling.threads(), 0, parameters);
    } else {
      Items init = Items.packed(Plain.constant(types, command.init()));
      gpu.launch(
          new OpenKernel(
              tiling.spec(), Items.packed(items), init, command.op(), types, command.out()),
          tiles,
          parameters);
    }
  }

  private static Tiling open(Gpu gpu, int width, Program items, Operator op) {
    boolean widens =
        width == 2
            && loadsOneWord(items)
            && WIDENING.canInline(
                gpu, Weights.instructions(items), Weights.instructions(op.function()));
    return widens ? WIDENING : Tiling.open(gpu, KERNELS, "reduce", width, items, op);
  }

  private static boolean loadsOneWord(Program items) {
    int bytes = 0;
    for (int i = 0; i < items.steps().size(); i++) {
      if (items.steps().get(i).action() instanceof Step.Load load) {
        bytes += load.column().type().bytes();
      }
    }
    return bytes > 0 && bytes <= Integer.BYTES;
  }
}
