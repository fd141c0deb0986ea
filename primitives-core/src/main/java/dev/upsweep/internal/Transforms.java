package dev.upsweep.internal;

import dev.upsweep.IndexAction;
import dev.upsweep.Pending;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import java.util.List;

/** The calls of {@code Transform} that are not copies. */
public final class Transforms {
  private Transforms() {}

  public static Pending fill(StreamPolicy policy, Node out, Object value) {
    return Copies.copy(
        policy, Node.constant(out.type(), out.type().encode(value, "value"), out.extent()), out);
  }

  public static Pending forEach(StreamPolicy policy, long count, IndexAction action) {
    return TapedCall.isOnTape(policy)
        ? TapedActions.forEach(policy, count, action)
        : forEach(policy, Extent.of(count), action);
  }

  static Job forEach(StreamPolicy policy, Extent extent, IndexAction action) {
    UserFunction function = FiniteCheck.action(policy, UserFunction.ofAction(action));
    try (Call call = new Call(policy)) {
      Program.Builder program = new Program.Builder();
      program.add(
          new Step.Call(call.bind(function)), List.of(Program.INDEX), Step.ALWAYS, List.of());
      return call.submit(
          new Command.Transform(program.build(List.of()), call.span(extent).length(), List.of()));
    }
  }
}
