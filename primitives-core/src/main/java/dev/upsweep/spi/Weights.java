package dev.upsweep.spi;

import dev.upsweep.lambda.IrFunction;
import java.util.List;

/** Estimates how much code, and how many arguments, a program needs. */
public final class Weights {
  private static final int PLAIN_STEP = 2;

  private Weights() {}

  /** About how many PTX instructions one item takes. */
  public static long instructions(Program program) {
    long total = 0;
    List<Step> steps = program.steps();
    for (int i = 0; i < steps.size(); i++) {
      total += instructions(steps.get(i));
    }
    return total;
  }

  public static long instructions(Step step) {
    return step.action() instanceof Step.Call call ? instructions(call.function()) : PLAIN_STEP;
  }

  public static long instructions(BoundFunction function) {
    return function.closure().get().function().size() + capturedInstructions(function);
  }

  /** Those of the views that a function captures, which are inlined wherever it reads them. */
  public static long capturedInstructions(BoundFunction function) {
    IrFunction code = function.closure().get().function();
    long total = 0;
    for (int slot = 0; slot < function.captured().size(); slot++) {
      BoundFunction.Captured captured = function.captured().get(slot);
      total += code.loads(slot) * instructions(captured.item());
      total += code.sizes(slot) * instructions(captured.size());
    }
    return total;
  }

  /** Whether an item may take far longer than its instructions suggest. */
  public static boolean loops(Program program) {
    List<Step> steps = program.steps();
    for (int i = 0; i < steps.size(); i++) {
      if (loops(steps.get(i))) {
        return true;
      }
    }
    return false;
  }

  public static boolean loops(Step step) {
    if (!(step.action() instanceof Step.Call call)) {
      return false;
    }
    List<BoundFunction.Captured> captured = call.function().captured();
    for (int slot = 0; slot < captured.size(); slot++) {
      if (loops(captured.get(slot).item())) {
        return true;
      }
    }
    return call.function().closure().get().function().loops();
  }

  /** The most argument words that a step can take. */
  public static int arguments(Step step) {
    if (!(step.action() instanceof Step.Call call)) {
      return step.action() instanceof Step.Load ? 2 : 1;
    }
    return arguments(call.function());
  }

  public static int arguments(BoundFunction function) {
    int total = function.closure().get().scalars().length;
    for (int slot = 0; slot < function.captured().size(); slot++) {
      BoundFunction.Captured captured = function.captured().get(slot);
      total +=
          arguments(captured.item()) + arguments(captured.size()) + 2 * captured.columns().size();
    }
    return total;
  }

  public static int arguments(Program program) {
    int total = 0;
    List<Step> steps = program.steps();
    for (int i = 0; i < steps.size(); i++) {
      total += arguments(steps.get(i));
    }
    return total;
  }
}
