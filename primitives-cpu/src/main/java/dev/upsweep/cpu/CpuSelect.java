package dev.upsweep.cpu;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.host.HostColumns;
import java.util.Arrays;
import java.util.List;

/**
 * Selection and partition: one pass counts each range's items in each part, and a second moves
 * them.
 */
final class CpuSelect {
  private final Workers workers;
  private final Program program;
  private final long count;
  private final int flags;
  private final int parts;
  private final int grain;
  private final int ranges;

  /** Where each part's items from each range go, part by part; and then their end. */
  private final long[] starts;

  /** An item is in the part of its first true flag, or else in the one after those. */
  private CpuSelect(Workers workers, Program program, Length length, int flags, int parts) {
    this.workers = workers;
    this.program = program;
    this.flags = flags;
    this.parts = parts;
    count = HostColumns.count(length);
    grain = Items.grain(program);
    ranges = Math.toIntExact(Workers.pieces(count, grain));
    starts = new long[Math.multiplyExact(parts, ranges) + 1];
  }

  /** Returns how many items were chosen. */
  static long run(Workers workers, Command.Select command) {
    return new CpuSelect(workers, command.items(), command.length(), 1, 1)
        .store(command.out(), command.capacity())
        .end(0);
  }

  static long run(Workers workers, Command.Partition command) {
    return new CpuSelect(workers, command.items(), command.length(), 1, 2)
        .store(command.out(), command.length().bound())
        .end(0);
  }

  static void run(Workers workers, Command.ThreeWay command) {
    CpuSelect select =
        new CpuSelect(workers, command.items(), command.length(), 2, 3)
            .store(command.out(), command.length().bound());
    HostColumns.set(command.firstEnd(), 0, select.end(0));
    HostColumns.set(command.secondEnd(), 0, select.end(1));
  }

  private long end(int part) {
    return starts[(part + 1) * ranges];
  }

  private CpuSelect store(List<Column> out, long capacity) {
    int room = Tile.capacity(count);
    workers.tiles(
        count,
        grain,
        () -> {
          Items items = new Items(program, room);
          int[] marks = new int[room];
          return (first, size) -> {
            Tile tile = items.range(first, size);
            for (int part = 0; part < parts; part++) {
              starts[slot(part, first) + 1] += mark(tile, size, part, marks);
            }
          };
        });
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    long[] next = starts.clone();
    workers.tiles(
        count,
        grain,
        () -> {
          Items items = new Items(program, room);
          int[] marks = new int[room];
          Tile packed = new Tile(program.outputTypes().subList(0, out.size()), room);
          return (first, size) -> {
            Tile tile = items.range(first, size);
            for (int part = 0; part < parts; part++) {
              int slot = slot(part, first);
              long limit = Math.min(capacity, starts[slot + 1]);
              int kept = (int) Math.min(mark(tile, size, part, marks), limit - next[slot]);
              if (kept > 0) {
                for (int leaf = 0; leaf < out.size(); leaf++) {
                  packed.leaves[leaf].pack(tile.leaves[leaf], marks, size);
                }
                packed.store(out, next[slot], kept);
                next[slot] += kept;
              }
            }
          };
        });
    return this;
  }

  private int slot(int part, long index) {
    return part * ranges + (int) (index / grain);
  }

  /** Marks a part's items with 1 and the others with 0, with no branches, and counts them. */
  private int mark(Tile tile, int size, int part, int[] marks) {
    Arrays.fill(marks, 0, size, 1);
    for (int flag = 0; flag <= part && flag < flags; flag++) {
      int[] values = tile.leaves[tile.leaves.length - flags + flag].ints;
      int unwanted = flag < part ? 1 : 0;
      for (int i = 0; i < size; i++) {
        marks[i] &= ((values[i] + 0xff) >>> Byte.SIZE) ^ unwanted;
      }
    }
    int marked = 0;
    for (int i = 0; i < size; i++) {
      marked += marks[i];
    }
    return marked;
  }
}
