package dev.upsweep.cpu;

import dev.upsweep.cpu.loop.Access;
import dev.upsweep.cpu.loop.Tile;
import dev.upsweep.cpu.loop.Workers;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Weights;
import dev.upsweep.spi.host.HostColumns;
import org.jspecify.annotations.Nullable;

/** Hands each command to its family, and returns its marker's result. */
record CpuCommands(Workers workers) implements Command.Visitor<long[]> {
  private static final long[] NO_RESULT = {};

  @Override
  public long[] visit(Command.Control command) {
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Zero command) {
    CpuTransform.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Copy command) {
    for (int leaf = 0; leaf < command.in().size(); leaf++) {
      CpuTransform.copy(workers, command.in().get(leaf), command.out().get(leaf), command.count());
    }
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Transform command) {
    long count = HostColumns.count(command.length());
    Access.expect(command.items(), count);
    long began = count < Tile.SIZE && Weights.loops(command.items()) ? System.nanoTime() : 0;
    if (!CpuUpdates.run(workers, command.items(), count)) {
      CpuTransform.store(workers, command.items(), count, command.out());
    }
    if (began != 0) {
      // Only the clock tells how long the loops of a few items were: each microsecond is one more.
      Access.expect(command.items(), (System.nanoTime() - began) / 1_000);
    }
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Reduce command) {
    Access.expect(command.items(), HostColumns.count(command.length()));
    return CpuReduce.run(workers, command);
  }

  @Override
  public long[] visit(Command.SegmentedReduce command) {
    Access.expect(command.items(), HostColumns.count(command.length()));
    CpuReduce.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Scan command) {
    Access.expect(command.items(), HostColumns.count(command.length()));
    CpuScan.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.SegmentedScan command) {
    CpuScan.run(workers, command);
    return NO_RESULT;
  }

  // Core sends a host only a few lines, and takes any more side by side itself.
  @Override
  public long[] visit(Command.LineFold command) {
    for (long line = 0; line < command.lines(); line++) {
      command.ofLine(line).accept(this);
    }
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.ReduceRuns command) {
    return counted(command.runs(), CpuScan.run(workers, command));
  }

  @Override
  public long[] visit(Command.Windows command) {
    Access.expect(command.items(), HostColumns.count(command.length()));
    CpuWindows.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Select command) {
    Access.expect(command.items(), HostColumns.count(command.length()));
    return counted(command.selected(), CpuSelect.run(workers, command));
  }

  @Override
  public long[] visit(Command.Partition command) {
    return counted(command.selected(), CpuPartition.run(workers, command));
  }

  @Override
  public long[] visit(Command.ThreeWay command) {
    CpuPartition.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Sort command) {
    CpuSort.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.MergeSort command) {
    CpuMergeSort.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Rank command) {
    throw new IllegalStateException("core composes a host's ranks from other commands");
  }

  @Override
  public long[] visit(Command.Merge command) {
    return counted(command.selected(), CpuMerge.run(workers, command));
  }

  @Override
  public long[] visit(Command.Histogram command) {
    Access.expect(command.samples(), HostColumns.count(command.length()));
    CpuHistogram.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Shuffle command) {
    CpuWarp.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Ballot command) {
    CpuWarp.run(workers, command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Search command) {
    CpuSearch.run(workers, command);
    return NO_RESULT;
  }

  private static long[] counted(@Nullable Column column, long count) {
    if (column == null) {
      return NO_RESULT;
    }
    HostColumns.set(column, 0, count);
    return new long[] {count};
  }
}
