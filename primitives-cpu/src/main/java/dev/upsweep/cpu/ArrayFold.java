package dev.upsweep.cpu;

import dev.upsweep.lambda.Arithmetic;
import dev.upsweep.lambda.Operation;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reduces or scans an int[] or a long[] where it lies, when the operator is one integer operation.
 * Such a loop is as fast as memory, so it would pay for a copy to a tile.
 */
final class ArrayFold {
  private final Column in;
  private final Words source;
  private final @Nullable BoundFunction map;
  private final Operation operation;
  private final Storage type;

  private ArrayFold(
      Column in, Words source, @Nullable BoundFunction map, Operation operation, Storage type) {
    this.in = in;
    this.source = source;
    this.map = map;
    this.operation = operation;
    this.type = type;
  }

  /** Null unless the program only loads from such an array, and perhaps applies one function. */
  static @Nullable ArrayFold of(Program program, Operator op) {
    List<Step> steps = program.steps();
    Storage type = op.type().leaves().get(0);
    if (op.type().isRecord()
        || (type != Storage.I32 && type != Storage.I64)
        || steps.isEmpty()
        || steps.size() > 2
        || !(steps.get(0).action() instanceof Step.Load load)
        || !steps.get(steps.size() - 1).results().equals(program.outputs())) {
      return null;
    }
    BoundFunction map = null;
    if (steps.size() == 2) {
      Step step = steps.get(1);
      if (!(step.action() instanceof Step.Call call)
          || step.isGuarded()
          || !step.operands().equals(steps.get(0).results())) {
        return null;
      }
      map = call.function();
    }
    Words source = Words.wrapping(load.column());
    Operation operation = Tree.exactOperation(op.function().closure().get().function());
    return source == null || operation == null
        ? null
        : new ArrayFold(load.column(), source, map, operation, type);
  }

  /** Puts the total of some items in a tile. */
  void reduce(Workers workers, long first, long count, int grain, Tile target, int at) {
    Loop loop = Loops.arrayFold(Loop.Shape.ARRAY_FOLD, map, operation, in.type(), type);
    AtomicLong total = new AtomicLong(identity());
    workers.ranges(
        count,
        grain,
        () -> {
          Environment captures = map == null ? null : new Environment(map);
          return (from, to) ->
              total.accumulateAndGet(
                  run(loop, identity(), first + from, first + to, source, 0, captures),
                  this::combine);
        });
    target.last().set(at, total.get());
  }

  /** An inclusive scan. Returns false, having done nothing, if it cannot store in the column. */
  boolean scan(Workers workers, long count, Column out) {
    Words target = Words.wrapping(out);
    if (target == null || map != null || out.type() != type) {
      return false;
    }
    Loop fold = Loops.arrayFold(Loop.Shape.ARRAY_FOLD, null, operation, type, type);
    Loop running = Loops.arrayFold(Loop.Shape.RUNNING_ARRAY_FOLD, null, operation, type, type);
    int distance = (int) (out.offset() - in.offset());
    if (workers.threads() == 1 || count <= Workers.GRAIN) {
      run(running, identity(), 0, count, target, distance, null);
      return true;
    }
    Relay relay = new Relay(count, Workers.GRAIN, identity(), this::combine);
    Workers.Worker worker =
        (from, to) -> {
          long before = relay.pass(from, run(fold, identity(), from, to, target, 0, null));
          run(running, before, from, to, target, distance, null);
        };
    relay.run(workers, () -> worker);
    return true;
  }

  /** Takes and returns Java bits. */
  private long run(
      Loop loop,
      long start,
      long from,
      long to,
      Words target,
      int distance,
      @Nullable Environment captures) {
    Words total = new Words(type, 1);
    total.set(0, start);
    loop.run(
        new Words[] {source, total, target},
        (int) (in.offset() + from),
        (int) (in.offset() + to),
        distance,
        captures);
    return type.widen(total.get(0));
  }

  private long combine(long a, long b) {
    return Arithmetic.evaluate(operation, type.kind(), type.kind(), a, b);
  }

  private long identity() {
    long greatest = Long.MAX_VALUE >>> (Long.SIZE - type.bits());
    return switch (operation) {
      case MULTIPLY -> 1;
      case AND -> -1;
      case MIN -> greatest;
      case MAX -> ~greatest;
      default -> 0;
    };
  }
}
