package dev.upsweep.reference;

import dev.upsweep.spi.Backend;
import dev.upsweep.spi.BackendProvider;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.HostBackend;

/** Opens the reference backend. */
public final class ReferenceProvider implements BackendProvider {
  @Override
  public String name() {
    return "reference";
  }

  @Override
  public int deviceCount() {
    return 1;
  }

  @Override
  public Backend open(int device) {
    return new HostBackend(name(), ReferenceProvider::run);
  }

  private static long[] run(Command command) {
    if (command instanceof Command.Reduce reduce) {
      return ReferenceReduce.run(reduce);
    } else if (command instanceof Command.Select select) {
      return new long[] {ReferenceSelect.run(select)};
    } else if (command instanceof Command.Partition partition) {
      return new long[] {ReferencePartition.run(partition)};
    } else if (command instanceof Command.ReduceRuns runs) {
      return new long[] {ReferenceSegmentedScan.run(runs)};
    } else if (command instanceof Command.Merge merge) {
      return ReferenceMerge.run(merge);
    } else if (command instanceof Command.SegmentedReduce reduce) {
      ReferenceReduce.run(reduce);
    } else if (command instanceof Command.Scan scan) {
      ReferenceScan.run(scan);
    } else if (command instanceof Command.SegmentedScan scan) {
      ReferenceSegmentedScan.run(scan);
    } else if (command instanceof Command.ThreeWay partition) {
      ReferencePartition.run(partition);
    } else if (command instanceof Command.Sort sort) {
      ReferenceSort.run(sort);
    } else if (command instanceof Command.MergeSort sort) {
      ReferenceSort.run(sort);
    } else if (command instanceof Command.Histogram histogram) {
      ReferenceHistogram.run(histogram);
    } else if (command instanceof Command.Shuffle shuffle) {
      ReferenceWarp.run(shuffle);
    } else if (command instanceof Command.Ballot ballot) {
      ReferenceWarp.run(ballot);
    } else {
      ReferenceSearch.run((Command.Search) command);
    }
    return new long[0];
  }
}
