package dev.upsweep.reference;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.spi.host.HostOrder;
import java.util.Arrays;
import java.util.function.BiPredicate;

/** Walks two sorted inputs side by side. */
final class ReferenceMerge {
  private ReferenceMerge() {}

  /** Returns the length of a set operation, and nothing for a plain merge. */
  static long[] run(Command.Merge command) {
    Evaluator aItems = new Evaluator(command.a());
    Evaluator bItems = new Evaluator(command.b());
    long aCount = HostColumns.count(command.aLength());
    long bCount = HostColumns.count(command.bLength());
    BiPredicate<long[], long[]> precedes = HostOrder.precedes(command.a(), command.order());
    Command.Merge.Kind kind = command.kind();
    long stored = 0;
    for (long a = 0, b = 0; a < aCount || b < bCount; ) {
      long[] item;
      boolean keeps;
      if (a == aCount || (b < bCount && precedes.test(bItems.item(b), aItems.item(a)))) {
        item = bItems.item(b++);
        keeps = kind.keepsB;
      } else {
        item = aItems.item(a++);
        boolean isPair =
            kind != Command.Merge.Kind.ALL && b < bCount && !precedes.test(item, bItems.item(b));
        b += isPair ? 1 : 0;
        keeps = isPair ? kind.keepsPairs : kind.keepsA;
      }
      if (keeps && stored < command.capacity()) {
        int skipped = item.length - command.out().size();
        HostColumns.store(command.out(), stored++, Arrays.copyOfRange(item, skipped, item.length));
      }
    }
    Column selected = command.selected();
    if (selected == null) {
      return new long[0];
    }
    HostColumns.set(selected, 0, stored);
    return new long[] {stored};
  }
}
