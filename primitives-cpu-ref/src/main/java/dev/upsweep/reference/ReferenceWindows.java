package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.WindowShape;
import dev.upsweep.spi.host.HostColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Combines the parts of a {@link WindowShape}, chunk by chunk. */
record ReferenceWindows(Combiner combiner, LongFunction<Object> items, WindowShape shape) {
  static void run(Command.Windows command) {
    Combiner combiner = new Combiner(command.items(), command.op(), command.out());
    long[] stored = {0};
    new ReferenceWindows(combiner, combiner::item, new WindowShape(command.width()))
        .reduce(HostColumns.count(command.length()), window -> combiner.store(stored[0]++, window));
  }

  private void reduce(long count, Consumer<Object> out) {
    int chunk = shape.chunk();
    long windows = shape.windows(count);
    List<Object> middles = shape.middle() > 0 ? middles(count) : null;
    for (long start = 0; start < windows; start += chunk) {
      Object[] heads = heads(start);
      Object rest =
          middles == null
              ? items.apply(start + chunk)
              : middles.get(Math.toIntExact(start / chunk + 1));
      long next = start + shape.seedEnd();
      for (int i = 0; i < chunk && start + i < windows; i++) {
        while (next < start + i + shape.width()) {
          rest = combiner.combine(rest, items.apply(next++));
        }
        out.accept(combiner.combine(heads[i], rest));
      }
    }
  }

  private Object[] heads(long start) {
    Object[] heads = new Object[shape.chunk()];
    for (int i = heads.length - 1; i >= 0; i--) {
      Object item = items.apply(start + i);
      heads[i] = i == heads.length - 1 ? item : combiner.combine(item, heads[i + 1]);
    }
    return heads;
  }

  /** The middle that starts with each chunk. */
  private List<Object> middles(long count) {
    List<Object> totals = new ArrayList<>();
    for (long start = 0; start + shape.chunk() <= count; start += shape.chunk()) {
      totals.add(heads(start)[0]);
    }
    if (shape.middle() == 1) {
      return totals;
    }
    List<Object> middles = new ArrayList<>();
    new ReferenceWindows(combiner, i -> totals.get((int) i), new WindowShape(shape.middle()))
        .reduce(totals.size(), middles::add);
    return middles;
  }
}
