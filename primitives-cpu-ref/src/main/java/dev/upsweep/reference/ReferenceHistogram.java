package dev.upsweep.reference;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.spi.host.HostOrder;
import java.util.Comparator;

/** Adds one to each sample's bin. */
final class ReferenceHistogram {
  private ReferenceHistogram() {}

  static void run(Command.Histogram command) {
    Column out = command.out();
    long bins = HostColumns.count(command.bins());
    for (long bin = 0; bin < bins; bin++) {
      HostColumns.set(out, bin, 0);
    }
    Evaluator samples = new Evaluator(command.samples());
    Evaluator edges = command.edges() == null ? null : new Evaluator(command.edges());
    Comparator<long[]> order = HostOrder.of(command.samples(), /* descending= */ false);
    for (long i = 0, count = HostColumns.count(command.length()); i < count; i++) {
      long[] sample = samples.item(i);
      long bin =
          edges == null
              ? (int) sample[0]
              : ReferenceSearch.bound(edges, bins + 1, sample, order, /* upper= */ true) - 1;
      if (bin >= 0 && bin < bins) {
        HostColumns.set(out, bin, HostColumns.get(out, bin) + 1);
      }
    }
  }
}
