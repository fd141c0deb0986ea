package dev.upsweep.reference;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import java.util.List;
import java.util.stream.LongStream;

/** Shuffles and votes, one logical warp at a time. */
final class ReferenceWarp {
  private ReferenceWarp() {}

  static void run(Command.Shuffle command) {
    Evaluator items = new Evaluator(command.items());
    Evaluator sources = new Evaluator(command.lanes());
    long count = HostColumns.count(command.length());
    for (long first = 0; first < count; first += command.width()) {
      List<long[]> warp =
          LongStream.range(first, Math.min(first + command.width(), count))
              .mapToObj(items::item)
              .toList();
      for (int lane = 0; lane < warp.size(); lane++) {
        int source = (int) sources.item(first + lane)[0];
        boolean exists = source >= 0 && source < warp.size();
        HostColumns.store(command.out(), first + lane, warp.get(exists ? source : lane));
      }
    }
  }

  static void run(Command.Ballot command) {
    Evaluator flags = new Evaluator(command.flags());
    Column out = command.out();
    long count = HostColumns.count(command.length());
    for (long first = 0; first < count; first += command.width()) {
      long lanes = Math.min(command.width(), count - first);
      long bits = 0;
      for (int lane = 0; lane < lanes; lane++) {
        bits |= flags.item(first + lane)[0] != 0 ? 1L << lane : 0;
      }
      if (command.unanimous()) {
        bits = Long.bitCount(bits) == lanes ? 1 : 0;
      }
      HostColumns.set(out, first / command.width(), out.type().convert(Storage.I64, bits));
    }
  }
}
