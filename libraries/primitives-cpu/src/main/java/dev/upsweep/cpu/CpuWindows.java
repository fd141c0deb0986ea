package dev.upsweep.cpu;

import dev.upsweep.cpu.loop.Environment;
import dev.upsweep.cpu.loop.Items;
import dev.upsweep.cpu.loop.Loop;
import dev.upsweep.cpu.loop.Loops;
import dev.upsweep.cpu.loop.Tile;
import dev.upsweep.cpu.loop.Words;
import dev.upsweep.cpu.loop.Workers;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.WindowShape;
import dev.upsweep.spi.host.HostColumns;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One level of windows: the parts of a {@link WindowShape}, for a tile of chunks at a time. */
final class CpuWindows {
  private final Workers workers;
  private final Program program;
  private final long count;
  private final WindowShape shape;
  private final Operator op;
  private final List<Storage> types;
  private final int chunk;
  private final int capacity;

  private CpuWindows(Workers workers, Program program, long count, long width, Operator op) {
    this.workers = workers;
    this.program = program;
    this.count = count;
    this.op = op;
    shape = new WindowShape(width);
    types = op.type().leaves();
    chunk = shape.chunk();
    capacity = Tile.capacity(count);
  }

  static void run(Workers workers, Command.Windows command) {
    long count = HostColumns.count(command.length());
    if (count < command.width()) {
      return;
    }
    Program items = command.items();
    // Each item is read up to three times.
    if (items.steps().stream().anyMatch(step -> step.action() instanceof Step.Call)) {
      List<Column> computed = Tile.scratch(items.outputTypes(), count);
      CpuTransform.store(workers, items, count, computed);
      items = Program.loading(computed);
    }
    new CpuWindows(workers, items, count, command.width(), command.op()).reduce(command.out());
  }

  private void reduce(List<Column> out) {
    List<Column> middles = shape.middle() > 0 ? middles() : null;
    inTiles(shape.windows(count), () -> windows(middles, out));
  }

  private Workers.TileWorker windows(@Nullable List<Column> middles, List<Column> out) {
    Heads heads = new Heads();
    Tile seeds = new Tile(types, capacity);
    Tile rests = new Tile(types, capacity);
    Tile results = new Tile(types, capacity);
    Loop extend = Loops.of(heads.captures, Loop.Shape.SEEDED_PREFIXES, types, types);
    Words[] extended = Words.joined(heads.items.outputs().leaves, rests.leaves);
    List<Storage> both = Stream.concat(types.stream(), types.stream()).toList();
    Words[] operands = Words.joined(heads.tile.leaves, rests.leaves);
    IntConsumer join = Loops.map(heads.captures, both, types, operands, results.leaves, null);
    Totals totals = new Totals(results, op, out, capacity);
    return (first, size) -> {
      int chunks = (size - 1) / chunk + 1;
      heads.compute(first, chunks);
      if (middles == null) {
        spread(
            heads.items.range(first + chunk, (chunks - 1) * chunk + 1),
            chunk,
            rests,
            chunk,
            chunks);
      } else {
        for (int leaf = 0; leaf < types.size(); leaf++) {
          seeds.leaves[leaf].load(middles.get(leaf), first / chunk + 1, chunks);
        }
        spread(seeds, 1, rests, chunk, chunks);
      }
      int following = size + shape.lead() - 1;
      if (following > 0) {
        heads.items.range(first + shape.seedEnd(), following);
      }
      extend.run(extended, shape.lead(), size, chunk, heads.captures);
      join.accept(size);
      totals.store(0, first, size);
    };
  }

  /** The middle that starts with each chunk. */
  private List<Column> middles() {
    long chunks = count / chunk;
    List<Column> totals = Tile.scratch(types, chunks);
    inTiles(
        chunks * chunk,
        () -> {
          Heads heads = new Heads();
          return (first, size) -> {
            heads.compute(first, size / chunk);
            spread(heads.tile, chunk, heads.tile, 1, size / chunk);
            heads.tile.store(totals, first / chunk, size / chunk);
          };
        });
    if (shape.middle() == 1) {
      return totals;
    }
    List<Column> middles = Tile.scratch(types, chunks - shape.middle() + 1);
    new CpuWindows(workers, Program.loading(totals), chunks, shape.middle(), op).reduce(middles);
    return middles;
  }

  /** These tiles are whole chunks, and leave room for the lead. */
  private void inTiles(long end, Supplier<Workers.TileWorker> tileWorkers) {
    int step = (Tile.SIZE - WindowShape.LONGEST_CHUNK) / chunk * chunk;
    workers.ranges(
        end,
        (long) Workers.GRAIN / step * step,
        () -> {
          Workers.TileWorker worker = tileWorkers.get();
          return (from, to) -> {
            for (long first = from; first < to; first += step) {
              worker.run(first, (int) Math.min(step, to - first));
            }
          };
        });
  }

  /** Copies items that are one distance apart to places that are another. */
  private static void spread(Tile from, int apart, Tile to, int distance, int count) {
    for (int leaf = 0; leaf < to.leaves.length; leaf++) {
      Words source = from.leaves[leaf];
      Words target = to.leaves[leaf];
      for (int i = 0; i < count; i++) {
        target.set(i * distance, source.get(i * apart));
      }
    }
  }

  /** One thread's heads of some chunks. */
  private final class Heads {
    final Items items = new Items(program, capacity);
    final Environment captures = new Environment(op.function());
    final Tile tile = new Tile(types, capacity);
    private final Loop suffixes = Loops.of(captures, Loop.Shape.SUFFIXES, types, types);

    void compute(long first, int chunks) {
      items.copy(first, chunks * chunk, tile, 0);
      suffixes.run(tile.leaves, 0, chunks * chunk, chunk, captures);
    }
  }
}
