package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.HostBackend;

/** Hands each command to its family, and returns its marker's result. */
final class ReferenceCommands implements Command.Visitor<long[]> {
  private static final long[] NO_RESULT = {};

  @Override
  public long[] visit(Command.Control command) {
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Zero command) {
    return HostBackend.move(command);
  }

  @Override
  public long[] visit(Command.Copy command) {
    return HostBackend.move(command);
  }

  @Override
  public long[] visit(Command.Transform command) {
    return HostBackend.move(command);
  }

  @Override
  public long[] visit(Command.Reduce command) {
    return ReferenceReduce.run(command);
  }

  @Override
  public long[] visit(Command.SegmentedReduce command) {
    ReferenceReduce.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Scan command) {
    ReferenceScan.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.SegmentedScan command) {
    ReferenceSegmentedScan.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.LineFold command) {
    for (long line = 0; line < command.lines(); line++) {
      command.ofLine(line).accept(this);
    }
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.ReduceRuns command) {
    return new long[] {ReferenceSegmentedScan.run(command)};
  }

  @Override
  public long[] visit(Command.Windows command) {
    ReferenceWindows.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Select command) {
    return new long[] {ReferenceSelect.run(command)};
  }

  @Override
  public long[] visit(Command.Partition command) {
    return new long[] {ReferencePartition.run(command)};
  }

  @Override
  public long[] visit(Command.ThreeWay command) {
    ReferencePartition.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Sort command) {
    ReferenceSort.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.MergeSort command) {
    ReferenceSort.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Rank command) {
    ReferenceRank.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Merge command) {
    return ReferenceMerge.run(command);
  }

  @Override
  public long[] visit(Command.Histogram command) {
    ReferenceHistogram.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Shuffle command) {
    ReferenceWarp.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Ballot command) {
    ReferenceWarp.run(command);
    return NO_RESULT;
  }

  @Override
  public long[] visit(Command.Search command) {
    ReferenceSearch.run(command);
    return NO_RESULT;
  }
}
