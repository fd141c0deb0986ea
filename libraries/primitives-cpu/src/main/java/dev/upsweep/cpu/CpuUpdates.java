package dev.upsweep.cpu;

import dev.upsweep.cpu.loop.Items;
import dev.upsweep.cpu.loop.Sequence;
import dev.upsweep.cpu.loop.Tile;
import dev.upsweep.cpu.loop.Words;
import dev.upsweep.cpu.loop.Workers;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.BoundFunction.Captured;
import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import dev.upsweep.spi.host.ArrayBuffer;
import dev.upsweep.spi.host.HostAtomics;
import dev.upsweep.spi.host.HostColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action that makes atomic updates. One that other cores contend for takes a hundred times
 * as long as a plain one. So each thread totals a small target in a copy of its own, and an action
 * that does little but update other targets stays on one thread.
 */
final class CpuUpdates {
  /** An atomic update takes as long as about this many instructions, even with no contention. */
  private static final int UPDATE_INSTRUCTIONS = 100;

  /** Adding up an element of a copy takes as long as this many plain updates. */
  private static final int MERGED_UPDATES = 64;

  /** A guess at the updates of an index whose action loops. */
  private static final int LOOP_UPDATES = 16;

  private static final int MAX_COPIED = 1 << 20;

  /** Keeps two threads' copies out of one cache line. */
  private static final int MARGIN = 16;

  /** A slot that is only ever combined with values, and the threads' copies of it. */
  private record Target(
      int slot, Column column, int size, AtomicOperation operation, Queue<Column> copies) {
    long identity() {
      Storage type = column.type();
      return switch (operation) {
        case AND -> type.narrow(-1);
        case MIN -> of(Double.POSITIVE_INFINITY, type);
        case MAX -> of(Double.NEGATIVE_INFINITY, type);
        default -> of(-0.0, type);
      };
    }

    private static long of(double value, Storage type) {
      return type.convert(Storage.F64, Double.doubleToRawLongBits(value));
    }

    Column newCopy() {
      Words words = new Words(column.type(), size + 2 * MARGIN);
      words.fill(size + 2 * MARGIN, identity());
      Buffer buffer = ArrayBuffer.of(words.isWide ? words.longs : words.ints);
      Column copy = Column.of(column.type(), buffer, MARGIN);
      copies.add(copy);
      return copy;
    }

    void merge(long from, long to) {
      long identity = identity();
      for (Column copy : copies) {
        for (long i = from; i < to; i++) {
          long total = HostColumns.get(copy, i);
          if (total != identity) {
            HostAtomics.update(operation, column, i, column.type().widen(total));
          }
        }
      }
    }
  }

  private final Program program;
  private final BoundFunction action;
  private final IrFunction code;
  private final List<Target> targets = new ArrayList<>();

  private CpuUpdates(Program program, BoundFunction action) {
    this.program = program;
    this.action = action;
    code = action.closure().get().function();
  }

  /** Returns false, having done nothing, unless the program ends in such an action. */
  static boolean run(Workers workers, Program program, long count) {
    List<Step> steps = program.steps();
    if (steps.isEmpty()
        || !(steps.get(steps.size() - 1).action() instanceof Step.Call call)
        || call.function().closure().get().function().atomics().isEmpty()) {
      return false;
    }
    new CpuUpdates(program, call.function()).run(workers, count);
    return true;
  }

  private void run(Workers workers, long count) {
    long grain = Items.grain(program, count, workers.threads());
    long threads = Math.min(workers.threads(), Workers.pieces(count, grain));
    // A loop that starts with a GET is an update by compare and exchange.
    long retries =
        code.atomics().stream().filter(a -> a.operation() == AtomicOperation.GET).count();
    boolean loops =
        Weights.loops(program) && (retries == 0 || code.loopHeads().cardinality() > retries);
    if (threads > 1) {
      findTargets(
          Math.min(MAX_COPIED, count * (loops ? LOOP_UPDATES : 1) / MERGED_UPDATES / threads));
    }
    long shared =
        code.atomics().stream()
            .filter(update -> targets.stream().noneMatch(copied -> copied.slot() == update.slot()))
            .count();
    boolean staysAlone =
        threads <= 1 || (!loops && Weights.instructions(program) <= shared * UPDATE_INSTRUCTIONS);
    if (staysAlone) {
      targets.clear();
    }
    workers.tiles(
        count,
        staysAlone ? Math.max(count, 1) : grain,
        () -> {
          Items items = new Items(withCopies(), Tile.capacity(count), staysAlone || shared == 0);
          return items::range;
        });
    for (Target target : targets) {
      workers.ranges(target.size(), Tile.SIZE, () -> target::merge);
    }
  }

  private void findTargets(long maxSize) {
    for (int slot = 0; slot < action.captured().size(); slot++) {
      Captured captured = action.captured().get(slot);
      AtomicOperation operation = onlyUse(slot);
      long size = Sequence.constantSize(captured);
      if (operation != null && size >= 0 && size <= maxSize && !isReachedOtherwise(slot)) {
        Column column = captured.columns().get(0);
        targets.add(new Target(slot, column, (int) size, operation, new ConcurrentLinkedQueue<>()));
      }
    }
  }

  /** Null unless all that is done with a slot is updates of one kind, whose order cannot show. */
  private @Nullable AtomicOperation onlyUse(int slot) {
    AtomicOperation only = null;
    for (Ir.Block block : code.blocks()) {
      for (Ir.Instruction instruction : block.instructions()) {
        if (instruction instanceof Ir.Store store && store.slot() == slot) {
          return null;
        } else if (instruction instanceof Ir.Atomic update && update.slot() == slot) {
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
    }
    return code.loads(slot) == 0 ? only : null;
  }

  /** Whether an index could see its own update through another slot. */
  private boolean isReachedOtherwise(int slot) {
    Column column = action.captured().get(slot).columns().get(0);
    for (int other = 0; other < action.captured().size(); other++) {
      Captured captured = action.captured().get(other);
      boolean commutes =
          onlyUse(other) == onlyUse(slot) && captured.columns().get(0).type() == column.type();
      if (!commutes && reaches(captured.item(), column.buffer())) {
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

  /** The program for one more thread. */
  private Program withCopies() {
    List<Captured> captured = new ArrayList<>(action.captured());
    for (Target target : targets) {
      Captured real = captured.get(target.slot());
      List<Column> copy = List.of(target.newCopy());
      captured.set(
          target.slot(),
          new Captured(real.owner(), real.type(), Program.loading(copy), real.size(), copy));
    }
    BoundFunction own =
        new BoundFunction(
            action.lambda(),
            action.java(),
            action.parameters(),
            action.result(),
            action.closure(),
            captured);
    List<Step> steps = new ArrayList<>(program.steps());
    Step last = steps.remove(steps.size() - 1);
    steps.add(new Step(new Step.Call(own), last.operands(), last.guard(), last.results()));
    return new Program(program.types(), steps, program.outputs());
  }
}
