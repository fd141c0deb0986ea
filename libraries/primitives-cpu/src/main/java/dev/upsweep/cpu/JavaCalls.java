package dev.upsweep.cpu;

import dev.upsweep.cpu.loop.Loops;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.host.StaticInitializers;
import org.jspecify.annotations.Nullable;

/**
 * Finds the commands that call a user's function itself, and with it the constructors of its
 * records. Generated code touches none of the user's classes.
 */
final class JavaCalls implements Command.Visitor<Boolean> {
  private JavaCalls() {}

  /** Whether other threads might wait for a class that this one is initializing. */
  static boolean wouldBlockHelpers(Command command) {
    return command.accept(new JavaCalls()) && StaticInitializers.areRunning();
  }

  @Override
  public Boolean visit(Command.Control command) {
    return false;
  }

  @Override
  public Boolean visit(Command.Zero command) {
    return false;
  }

  @Override
  public Boolean visit(Command.Copy command) {
    return false;
  }

  @Override
  public Boolean visit(Command.Transform command) {
    return in(command.items());
  }

  @Override
  public Boolean visit(Command.Reduce command) {
    return in(command.items()) || in(command.op());
  }

  @Override
  public Boolean visit(Command.SegmentedReduce command) {
    return in(command.items()) || in(command.op()) || in(command.inits());
  }

  @Override
  public Boolean visit(Command.Scan command) {
    return in(command.items()) || in(command.op()) || in(command.init());
  }

  @Override
  public Boolean visit(Command.SegmentedScan command) {
    return in(command.items()) || in(command.op()) || in(command.init());
  }

  @Override
  public Boolean visit(Command.LineFold command) {
    return in(command.items()) || in(command.op()) || in(command.init());
  }

  @Override
  public Boolean visit(Command.ReduceRuns command) {
    return in(command.items()) || in(command.op()) || in(command.keys());
  }

  @Override
  public Boolean visit(Command.Windows command) {
    return in(command.items()) || in(command.op());
  }

  @Override
  public Boolean visit(Command.Select command) {
    return in(command.items());
  }

  @Override
  public Boolean visit(Command.Partition command) {
    return in(command.items());
  }

  @Override
  public Boolean visit(Command.ThreeWay command) {
    return in(command.items());
  }

  @Override
  public Boolean visit(Command.Sort command) {
    return in(command.keys()) || in(command.values());
  }

  @Override
  public Boolean visit(Command.MergeSort command) {
    return in(command.items()) || in(command.order().precedes()) || in(command.disorder());
  }

  @Override
  public Boolean visit(Command.Rank command) {
    return in(command.keys());
  }

  @Override
  public Boolean visit(Command.Merge command) {
    return in(command.a()) || in(command.b()) || in(command.order().precedes());
  }

  @Override
  public Boolean visit(Command.Histogram command) {
    return in(command.samples()) || in(command.edges());
  }

  @Override
  public Boolean visit(Command.Shuffle command) {
    return in(command.items()) || in(command.lanes());
  }

  @Override
  public Boolean visit(Command.Ballot command) {
    return in(command.flags());
  }

  @Override
  public Boolean visit(Command.Search command) {
    return in(command.sorted()) || in(command.needles());
  }

  private static boolean in(Operator op) {
    return op.builtIn() == null && in(op.function());
  }

  private static boolean in(@Nullable Program program) {
    if (program != null) {
      for (Step step : program.steps()) {
        if (step.action() instanceof Step.Call call && in(call.function())) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean in(@Nullable BoundFunction function) {
    if (function == null) {
      return false;
    }
    for (BoundFunction.Captured captured : function.captured()) {
      if (in(captured.item()) || in(captured.size())) {
        return true;
      }
    }
    return Loops.mayCallJava(function.closure().get().function());
  }
}
