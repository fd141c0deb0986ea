package dev.upsweep.cuda.launch;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;

/** Hands each command to its family's launcher. */
public final class Commands {
  private Commands() {}

  /** Plans a command all of whose memory the device reaches. */
  public static void plan(Gpu gpu, Command command) {
    if (command instanceof Command.Transform transform) {
      CudaTransform.run(gpu, transform.items(), transform.length(), transform.out());
    } else if (command instanceof Command.Reduce reduce) {
      CudaReduce.run(gpu, reduce);
    } else if (command instanceof Command.Scan scan) {
      CudaScan.run(gpu, scan);
    } else if (command instanceof Command.SegmentedReduce reduce) {
      CudaSegmentedReduce.run(gpu, reduce);
    } else if (command instanceof Command.SegmentedScan scan) {
      CudaSegmentedScan.run(gpu, scan);
    } else if (command instanceof Command.ReduceRuns runs) {
      CudaSegmentedScan.run(gpu, runs);
    } else if (command instanceof Command.Select select) {
      CudaSelect.run(gpu, select);
    } else if (command instanceof Command.Partition partition) {
      CudaPartition.run(gpu, partition);
    } else if (command instanceof Command.ThreeWay partition) {
      CudaPartition.run(gpu, partition);
    } else if (command instanceof Command.MergeSort sort) {
      CudaMergeSort.run(gpu, sort);
    } else if (command instanceof Command.Merge merge) {
      CudaMerge.run(gpu, merge);
    } else if (command instanceof Command.Histogram histogram) {
      CudaHistogram.run(gpu, histogram);
    } else if (command instanceof Command.Shuffle shuffle) {
      CudaWarp.run(gpu, shuffle);
    } else if (command instanceof Command.Ballot ballot) {
      CudaWarp.run(gpu, ballot);
    } else if (command instanceof Command.Sort sort) {
      CudaSort.run(gpu, sort);
    } else if (command instanceof Command.Search search) {
      CudaSearch.run(gpu, search);
    } else if (command instanceof Command.Zero zero) {
      zero.out().forEach(out -> gpu.zero(out.address(), zero.count() * out.type().bytes()));
    } else if (command instanceof Command.Copy copy) {
      for (int i = 0; i < copy.in().size(); i++) {
        Column in = copy.in().get(i);
        gpu.copy(copy.out().get(i).address(), in.address(), copy.count() * in.type().bytes());
      }
    } else if (!(command instanceof Command.Mark)) {
      throw new IllegalStateException("no launcher for " + command.getClass());
    }
  }
}
