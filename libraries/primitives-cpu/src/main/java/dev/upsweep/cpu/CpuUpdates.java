package dev.upsweep.cpu;

import dev.upsweep.cpu.loop.Items;
import dev.upsweep.cpu.loop.Tile;
import dev.upsweep.cpu.loop.Words;
import dev.upsweep.cpu.loop.Workers;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Deferrals;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Weights;
import dev.upsweep.spi.host.ArrayBuffer;
import dev.upsweep.spi.host.HostAtomics;
import dev.upsweep.spi.host.HostColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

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
      return Deferrals.identity(operation, column.type());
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
    BoundFunction action = Deferrals.action(program);
    if (action == null) {
      return false;
    }
    new CpuUpdates(program, action).run(workers, count);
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
    for (Deferrals.Target target : Deferrals.targets(action)) {
      long size = action.captured().get(target.slot()).constantSize();
      Column column = target.column();
      if (size >= 0 && size <= maxSize && column.type().bytes() >= Integer.BYTES) {
        targets.add(
            new Target(
                target.slot(),
                column,
                (int) size,
                target.operation(),
                new ConcurrentLinkedQueue<>()));
      }
    }
  }

  /** The program for one more thread. */
  private Program withCopies() {
    Program own = program;
    for (Target target : targets) {
      own = Deferrals.redirected(own, target.slot(), target.newCopy());
    }
    return own;
  }
}
