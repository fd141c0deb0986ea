package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.LineFoldParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;

/** Launches device/line_fold.cuh, up the levels of totals and, for a scan, down again. */
record CudaLineFold(Gpu gpu, Command.LineFold command, List<Storage> types, Program init) {
  private static final KernelFamily KERNELS = KernelCatalog.family("line_fold");

  /** The endings of the rows that a width may have, from the shortest strands up. */
  private static final List<String> ENDINGS = List.of("_long", "_by8", "", "_by32");

  /** With fewer columns, a warp's strands would each use a small part of a sector. */
  private static final int DIRECT_COLUMNS = 12;

  /** Quick rows' totals are a third of the items, so this many wait for a short tuned kernel. */
  private static final long MANY_ITEMS = 1 << 26;

  private static final int SHORT_FUNCTIONS = 64;

  static void run(Gpu gpu, Command.LineFold command) {
    List<Storage> types = command.op().type().leaves();
    CudaLineFold fold = new CudaLineFold(gpu, command, types, Plain.orZeros(command.init(), types));
    Program items = Stager.fit(gpu, command.items(), new Length(command.count(), null));
    if (command.scans()) {
      fold.scan(items, command.rows(), command.init() != null, command.out());
    } else {
      fold.reduce(items, command.rows());
    }
  }

  private void reduce(Program items, long rows) {
    Tiling tiling = tiling(items, rows);
    long groups = groups(tiling, rows);
    long[] parameters = LineFoldParams.STRUCT.blank();
    parameters[LineFoldParams.LEAST_TOTALLED] = 1;
    if (groups == 1) {
      parameters[LineFoldParams.HAS_INIT] = command.init() != null ? 1 : 0;
      launch(tiling, rows, parameters, items, init, command.out());
    } else {
      List<Column> totals = Scratch.columns(gpu, types, command.lines() * groups);
      parameters[LineFoldParams.ROWS_ABOVE] = groups;
      launch(tiling, rows, parameters, items, init, totals);
      reduce(Program.loading(totals), groups);
    }
  }

  private void scan(Program items, long rows, boolean exclusive, List<Column> out) {
    // The items in the last prefix.
    long last = exclusive ? rows - 1 : rows;
    Tiling tiling = tiling(items, last + 1);
    long[] parameters = LineFoldParams.STRUCT.blank();
    parameters[LineFoldParams.IS_EXCLUSIVE] = exclusive ? 1 : 0;
    Program above = init;
    if (last >= tiling.packItems()) {
      // One more row than the totals gives their exclusive scan room for the prefix after them all.
      long rowsAbove = last / tiling.packItems() + 1;
      List<Column> totals = Scratch.columns(gpu, types, command.lines() * rowsAbove);
      above = Program.loading(totals);
      parameters[LineFoldParams.ROWS_ABOVE] = rowsAbove;
      parameters[LineFoldParams.LEAST_TOTALLED] = tiling.packItems();
      launch(tiling, rows, parameters, items, above, totals);
      scan(above, rowsAbove, /* exclusive= */ true, totals);
    }
    parameters[LineFoldParams.LEAST_TOTALLED] = 0;
    parameters[LineFoldParams.HAS_INIT] = command.init() != null ? 1 : 0;
    launch(tiling, rows, parameters, items, above, out);
  }

  /** The shortest strands that have so many rows, which need no level above, or else the usual. */
  private Tiling tiling(Program items, long rows) {
    Operator op = command.op();
    int width = WordLayout.width(types);
    long loading = Weights.instructions(items);
    long combining = Weights.instructions(op.function());
    Tiling usual =
        command.lines() * rows >= MANY_ITEMS && loading + combining <= SHORT_FUNCTIONS
            ? Tiling.of(KERNELS.get(KERNELS.name() + "_w" + width))
            : Tiling.open(gpu, KERNELS, KERNELS.name(), width, items, op);
    for (String suffix : ENDINGS) {
      Tiling row = KERNELS.find(usual.spec().name() + suffix).map(Tiling::of).orElse(usual);
      boolean mayInline =
          row.packItems() <= usual.packItems() || row.canInline(gpu, loading, combining);
      if (rows <= row.packItems() && mayInline) {
        return row;
      }
    }
    return usual;
  }

  private static long groups(Tiling tiling, long rows) {
    return (rows - 1) / tiling.packItems() + 1;
  }

  private void launch(
      Tiling tiling, long rows, long[] parameters, Program items, Program above, List<Column> out) {
    long columns = command.columns();
    long strands = command.lines() * groups(tiling, rows);
    boolean isStaged = columns < DIRECT_COLUMNS;
    int warpStrands = isStaged ? Tiling.WARP - Tiling.WARP % (int) columns : Tiling.WARP;
    parameters[LineFoldParams.STRANDS] = strands;
    parameters[LineFoldParams.ROWS] = rows;
    parameters[LineFoldParams.COLUMNS] = columns;
    parameters[LineFoldParams.STAGED_STRANDS] = isStaged ? warpStrands : 0;
    gpu.launch(
        new OpenKernel(
            tiling.spec(), Items.packed(items), Items.packed(above), command.op(), types, out),
        Tiling.tiles(strands, warpStrands * (tiling.threads() / Tiling.WARP)),
        parameters);
  }
}
