package dev.upsweep.cuda.launch;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;

/** Hands each command to its family's launcher. */
@SuppressWarnings("NullAway") // Void has no value but null.
public final class Commands implements Command.Visitor<Void> {
  private final Gpu gpu;

  private Commands(Gpu gpu) {
    this.gpu = gpu;
  }

  /** Plans a command all of whose memory the device reaches. */
  public static void plan(Gpu gpu, Command command) {
    command.accept(new Commands(gpu));
  }

  @Override
  public Void visit(Command.Control command) {
    if (!(command instanceof Command.Mark)) {
      throw new IllegalStateException("only a stream can run " + command.getClass());
    }
    return null;
  }

  @Override
  public Void visit(Command.Zero command) {
    command.out().forEach(out -> gpu.zero(out.address(), command.count() * out.type().bytes()));
    return null;
  }

  @Override
  public Void visit(Command.Copy command) {
    for (int i = 0; i < command.in().size(); i++) {
      Column in = command.in().get(i);
      gpu.copy(command.out().get(i).address(), in.address(), command.count() * in.type().bytes());
    }
    return null;
  }

  @Override
  public Void visit(Command.Transform command) {
    CudaTransform.run(gpu, command.items(), command.length(), command.out());
    return null;
  }

  @Override
  public Void visit(Command.Reduce command) {
    CudaReduce.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.SegmentedReduce command) {
    CudaSegmentedReduce.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Scan command) {
    CudaScan.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.SegmentedScan command) {
    CudaSegmentedScan.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.LineFold command) {
    CudaLineFold.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.ReduceRuns command) {
    CudaSegmentedScan.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Windows command) {
    CudaWindows.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Select command) {
    CudaSelect.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Partition command) {
    CudaPartition.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.ThreeWay command) {
    CudaPartition.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Sort command) {
    CudaSort.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.MergeSort command) {
    CudaMergeSort.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Rank command) {
    CudaRank.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Merge command) {
    CudaMerge.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Histogram command) {
    CudaHistogram.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Shuffle command) {
    CudaWarp.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Ballot command) {
    CudaWarp.run(gpu, command);
    return null;
  }

  @Override
  public Void visit(Command.Search command) {
    CudaSearch.run(gpu, command);
    return null;
  }
}
