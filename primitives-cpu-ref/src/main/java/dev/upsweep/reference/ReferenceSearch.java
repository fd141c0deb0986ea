package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.spi.host.HostOrder;
import java.util.Comparator;

/** A binary search for each needle. */
final class ReferenceSearch {
  private ReferenceSearch() {}

  static void run(Command.Search command) {
    Evaluator sorted = new Evaluator(command.sorted());
    Evaluator needles = new Evaluator(command.needles());
    Comparator<long[]> order = HostOrder.of(command.sorted(), command.descending());
    long size = HostColumns.count(command.sortedLength());
    for (long i = 0, count = HostColumns.count(command.length()); i < count; i++) {
      HostColumns.set(
          command.out(), i, bound(sorted, size, needles.item(i), order, command.upper()));
    }
  }

  static long bound(
      Evaluator sorted, long size, long[] needle, Comparator<long[]> order, boolean upper) {
    long low = 0;
    for (long high = size; low < high; ) {
      long middle = low + (high - low) / 2;
      int comparison = order.compare(sorted.item(middle), needle);
      if (comparison < 0 || (comparison == 0 && upper)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
