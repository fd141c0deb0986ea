package dev.upsweep.spi;

import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.BoundFunction.Captured;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The atomic updates of an action that no index can observe. A backend may total them elsewhere,
 * and apply the totals before the command ends.
 */
public final class Deferrals {
  /** A captured vector that is only ever combined with values. */
  public record Target(int slot, Column column, AtomicOperation operation) {}

  private Deferrals() {}

  /** The function that a program ends in, if it makes atomic updates. */
  public static @Nullable BoundFunction action(Program program) {
    List<Step> steps = program.steps();
    return !steps.isEmpty()
            && steps.get(steps.size() - 1).action() instanceof Step.Call call
            && !call.function().closure().get().function().atomics().isEmpty()
        ? call.function()
        : null;
  }

  public static List<Target> targets(BoundFunction action) {
    List<Target> targets = new ArrayList<>();
    for (int slot = 0; slot < action.captured().size(); slot++) {
      AtomicOperation operation = onlyUse(action, slot);
      if (operation != null && !isReachedOtherwise(action, slot, operation)) {
        targets.add(new Target(slot, action.captured().get(slot).columns().get(0), operation));
      }
    }
    return targets;
  }

  /** The stored bits that an operation leaves as they are, in a type of 32 or 64 bits. */
  public static long identity(AtomicOperation operation, Storage type) {
    boolean isUnsigned = !type.kind().isFloating() && !type.isSignedInteger();
    return switch (operation) {
      case AND -> type.narrow(-1);
      case MIN -> isUnsigned ? type.narrow(-1) : of(Double.POSITIVE_INFINITY, type);
      case MAX -> isUnsigned ? 0 : of(Double.NEGATIVE_INFINITY, type);
      default -> of(-0.0, type);
    };
  }

  private static long of(double value, Storage type) {
    return type.convert(Storage.F64, Double.doubleToRawLongBits(value));
  }

  /** A program whose {@link #action} updates another column in place of a target's. */
  public static Program redirected(Program program, int slot, Column column) {
    List<Step> steps = new ArrayList<>(program.steps());
    Step last = steps.remove(steps.size() - 1);
    BoundFunction action = ((Step.Call) last.action()).function();
    List<Captured> captured = new ArrayList<>(action.captured());
    Captured real = captured.get(slot);
    captured.set(
        slot,
        new Captured(
            real.owner(), real.type(), Program.loading(column), real.size(), List.of(column)));
    BoundFunction changed =
        new BoundFunction(
            action.lambda(),
            action.java(),
            action.parameters(),
            action.result(),
            action.closure(),
            captured);
    steps.add(new Step(new Step.Call(changed), last.operands(), last.guard(), last.results()));
    return new Program(program.types(), steps, program.outputs());
  }

  /** Null unless all that is done with a slot is updates of one kind, whose order cannot show. */
  private static @Nullable AtomicOperation onlyUse(BoundFunction action, int slot) {
    IrFunction code = action.closure().get().function();
    AtomicOperation only = null;
    for (int i = 0; i < code.atomics().size(); i++) {
      Ir.Atomic update = code.atomics().get(i);
      if (update.slot() == slot) {
        AtomicOperation operation = update.operation();
        if (operation == AtomicOperation.GET
            || operation.exchanges()
            || code.usesOldValue(update)
            || (only != null && only != operation)) {
          return null;
        }
        only = operation;
      }
    }
    return only != null && code.loads(slot) == 0 && !stores(code, slot) ? only : null;
  }

  private static boolean stores(IrFunction code, int slot) {
    for (Ir.Block block : code.blocks()) {
      for (Ir.Instruction instruction : block.instructions()) {
        if (instruction instanceof Ir.Store store && store.slot() == slot) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether an index could see its own update through another slot. */
  private static boolean isReachedOtherwise(
      BoundFunction action, int slot, AtomicOperation operation) {
    Column column = action.captured().get(slot).columns().get(0);
    for (int other = 0; other < action.captured().size(); other++) {
      Captured captured = action.captured().get(other);
      if (other != slot
          && reaches(captured.item(), column.buffer())
          && (onlyUse(action, other) != operation
              || captured.columns().get(0).type() != column.type())) {
        return true;
      }
    }
    return false;
  }

  private static boolean reaches(Program view, Buffer buffer) {
    for (Step step : view.steps()) {
      if (step.action() instanceof Step.Load load) {
        if (buffer.equals(load.column().buffer()) || buffer.mayAlias(load.column().buffer())) {
          return true;
        }
      } else if (step.action() instanceof Step.Call call
          && call.function().captured().stream().anyMatch(inner -> reaches(inner.item(), buffer))) {
        return true;
      }
    }
    return false;
  }
}
