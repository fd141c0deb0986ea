package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.Structs.LineScanParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/line_scan.cuh, up the levels of totals and down again. */
record CudaLineScan(Gpu gpu, Command.LineScan command) {
  private static final KernelFamily KERNELS = KernelCatalog.family("line_scan");

  /** With fewer columns, a warp's strands would each use a small part of a sector. */
  private static final int DIRECT_COLUMNS = 8;

  static void run(Gpu gpu, Command.LineScan command) {
    Program items = Stager.fit(gpu, command.items(), new Length(command.count(), null));
    new CudaLineScan(gpu, command).scan(items, command.rows(), command.init() != null, command.out());
  }

  private void scan(Program items, long rows, boolean exclusive, List<Column> out) {
    List<Storage> types = command.op().type().leaves();
    long columns = command.columns();
    long combined = exclusive ? rows - 1 : rows;
    Tiling tiling = tiling(items, combined);
    long strands = command.planes() * ((rows - 1) / tiling.packItems() + 1) * columns;
    boolean isStaged = columns < Integer.getInteger("seg.direct", DIRECT_COLUMNS);
    int warpStrands = isStaged ? Tiling.WARP - Tiling.WARP % (int) columns : Tiling.WARP;
    long blocks = Tiling.tiles(strands, warpStrands * (tiling.threads() / Tiling.WARP));
    long[] parameters = LineScanParams.STRUCT.blank();
    parameters[LineScanParams.STRANDS] = strands;
    parameters[LineScanParams.ROWS] = rows;
    parameters[LineScanParams.COLUMNS] = columns;
    parameters[LineScanParams.STAGED_STRANDS] = isStaged ? warpStrands : 0;
    parameters[LineScanParams.HAS_INIT] = command.init() != null ? 1 : 0;
    parameters[LineScanParams.IS_EXCLUSIVE] = exclusive ? 1 : 0;

    Program above = Plain.orZeros(command.init(), types);
    if (combined >= tiling.packItems()) {
      // One more row than the totals gives their exclusive scan room for the prefix after them all.
      long rowsAbove = combined / tiling.packItems() + 1;
      List<Column> totals = Scratch.columns(gpu, types, command.planes() * rowsAbove * columns);
      above = Program.loading(totals);
      parameters[LineScanParams.ROWS_ABOVE] = rowsAbove;
      parameters[LineScanParams.STORES_TOTALS] = 1;
      gpu.launch(kernel(tiling, items, above, totals), blocks, parameters);
      scan(above, rowsAbove, /* exclusive= */ true, totals);
      parameters[LineScanParams.STORES_TOTALS] = 0;
    }
    gpu.launch(kernel(tiling, items, above, out), blocks, parameters);
  }

  /** Lines that fit the shortest strands would leave most of a longer one empty. */
  private Tiling tiling(Program items, long combined) {
    int width = WordLayout.width(command.op().type().leaves());
    Tiling usual = Tiling.open(gpu, KERNELS, KERNELS.name(), width, items, command.op());
    Tiling variant = KERNELS.find(usual.spec().name() + System.getProperty("seg.row", "")).map(Tiling::of).orElse(usual);
    return KERNELS
        .find(usual.spec().name() + "_long")
        .map(Tiling::of)
        .filter(shortest -> combined < shortest.packItems())
        .orElse(variant);
  }

  private OpenKernel kernel(Tiling tiling, Program items, Program above, List<Column> out) {
    return new OpenKernel(
        tiling.spec(),
        Items.packed(items),
        Items.packed(above),
        command.op(),
        command.op().type().leaves(),
        out);
  }
}
