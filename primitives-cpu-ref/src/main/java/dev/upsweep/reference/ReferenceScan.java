package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.HostColumns;

/** Stores the {@link Prefixes} after each item, or before it. */
final class ReferenceScan {
  private ReferenceScan() {}

  static void run(Command.Scan command) {
    Combiner combiner = new Combiner(command.items(), command.op(), command.out());
    long count = HostColumns.count(command.length());
    Object before = combiner.start(command.init());
    Prefixes<Object> prefixes = new Prefixes<>(before, combiner::combine);
    for (long i = 0; i < count; i++) {
      // The item is read first, since the output may be the input.
      Object item = combiner.item(i);
      if (before == null) {
        combiner.store(i, prefixes.add(item));
      } else {
        combiner.store(i, before);
        before = i < count - 1 ? prefixes.add(item) : before;
      }
    }
  }
}
