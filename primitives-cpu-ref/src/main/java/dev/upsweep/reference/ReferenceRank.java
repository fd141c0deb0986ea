package dev.upsweep.reference;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.spi.host.HostOrder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Sorts each segment, and copies out its windows. */
final class ReferenceRank {
  @SuppressWarnings("ArrayRecordComponent") // Items are never tested for equality.
  private record Item(long[] key, long index) {}

  private ReferenceRank() {}

  static void run(Command.Rank command) {
    long count = HostColumns.count(command.length());
    long results = HostColumns.count(command.results());
    Evaluator keys = new Evaluator(command.keys());
    Comparator<Item> order =
        Comparator.comparing(Item::key, HostOrder.of(command.keys(), command.descending()));
    Item absent = new Item(new long[command.keys().outputs().size()], 0);
    Offsets segments = command.segments();
    Offsets places = command.places();
    Column firsts = command.firsts();
    for (long s = 0, last = HostColumns.count(segments.segments()); s < last; s++) {
      long start = HostColumns.offset(segments, s, count);
      List<Item> sorted =
          LongStream.range(start, HostColumns.offset(segments, s + 1, count))
              .mapToObj(i -> new Item(keys.item(i).clone(), i))
              .sorted(order)
              .toList();
      for (long window = s * command.each(); window < (s + 1) * command.each(); window++) {
        long rank = firsts == null ? 0 : HostColumns.get(firsts, window) - start;
        long end = HostColumns.offset(places, window + 1, results);
        for (long at = HostColumns.offset(places, window, results); at < end; at++, rank++) {
          Item item = rank >= 0 && rank < sorted.size() ? sorted.get((int) rank) : absent;
          HostColumns.set(command.indices(), at, item.index());
          HostColumns.store(command.keysOut(), at, item.key());
        }
      }
    }
  }
}
