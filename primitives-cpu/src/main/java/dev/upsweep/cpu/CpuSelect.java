package dev.upsweep.cpu;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.host.HostColumns;

/**
 * Each thread packs a range's chosen items, learns from a {@link Relay} where they go, and stores
 * them.
 */
final class CpuSelect {
  private CpuSelect() {}

  /** Returns how many items were chosen. */
  static long run(Workers workers, Command.Select command) {
    Program program = command.items();
    long count = HostColumns.count(command.length());
    int grain = Items.grain(program);
    Relay relay = new Relay(count, grain, 0, Long::sum);
    return relay.run(
        workers,
        () -> {
          Items items = new Items(program, Tile.capacity(count));
          Tile packed =
              new Tile(
                  program.outputTypes().subList(0, command.out().size()),
                  (int) Math.min(count, grain));
          return (from, to) -> {
            int chosen = 0;
            for (long first = from; first < to; first += Tile.SIZE) {
              int size = Tile.capacity(to - first);
              Tile tile = items.range(first, size);
              chosen = packed.pack(chosen, tile, tile.last().ints, size);
            }
            long at = relay.pass(from, chosen);
            if (at < command.capacity()) {
              packed.store(command.out(), at, (int) Math.min(chosen, command.capacity() - at));
            }
          };
        });
  }
}
