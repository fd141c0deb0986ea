package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;

/** Partition: a selection, and then the items that it left. */
final class ReferencePartition {
  private ReferencePartition() {}

  /** Returns how many items were chosen. */
  static long run(Command.Partition command) {
    long count = HostColumns.count(command.length());
    long chosen =
        ReferenceSelect.run(
            new Command.Select(
                command.items(), command.length(), command.out(), count, command.selected()));
    Evaluator items = new Evaluator(command.items());
    for (long i = 0, next = chosen; i < count && next < count; i++) {
      long[] item = items.item(i);
      if (item[item.length - 1] == 0) {
        HostColumns.store(command.out(), next++, item);
      }
    }
    return chosen;
  }

  static void run(Command.ThreeWay command) {
    Evaluator items = new Evaluator(command.items());
    int flags = command.out().size();
    long count = HostColumns.count(command.length());
    long next = 0;
    for (int part = 0; part < 3; part++) {
      for (long i = 0; i < count && next < count; i++) {
        long[] item = items.item(i);
        if (part == (item[flags] != 0 ? 0 : item[flags + 1] != 0 ? 1 : 2)) {
          HostColumns.store(command.out(), next++, item);
        }
      }
      if (part < 2) {
        HostColumns.set(part == 0 ? command.firstEnd() : command.secondEnd(), 0, next);
      }
    }
  }
}
