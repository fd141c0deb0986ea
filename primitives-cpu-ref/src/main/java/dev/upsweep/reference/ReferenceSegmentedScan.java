package dev.upsweep.reference;

import dev.upsweep.spi.Command;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostColumns;

/** The {@link Prefixes} of the whole vector, under an operator that restarts at each flag. */
final class ReferenceSegmentedScan {
  private record Flagged(boolean restarts, Object value) {}

  private ReferenceSegmentedScan() {}

  static void run(Command.SegmentedScan command) {
    Combiner combiner = new Combiner(command.items(), command.op(), command.out());
    Prefixes<Flagged> prefixes = restarting(combiner);
    Object init = combiner.start(command.init());
    Object before = null;
    for (long i = 0, count = HostColumns.count(command.length()); i < count; i++) {
      boolean isHead = combiner.flag(i);
      Object inclusive = prefixes.add(new Flagged(isHead, combiner.item(i))).value();
      if (init == null) {
        combiner.store(i, inclusive);
      } else {
        combiner.store(i, isHead || before == null ? init : combiner.combine(init, before));
      }
      before = inclusive;
    }
  }

  /** Returns the number of runs. */
  static long run(Command.ReduceRuns command) {
    Combiner combiner = new Combiner(command.items(), command.op(), command.out());
    Prefixes<Flagged> prefixes = restarting(combiner);
    Evaluator keys = new Evaluator(command.keys());
    long runs = 0;
    for (long i = 0, count = HostColumns.count(command.length()); i < count; i++) {
      boolean isHead = i == 0 || combiner.flag(i);
      Object total = prefixes.add(new Flagged(isHead, combiner.item(i))).value();
      runs += isHead ? 1 : 0;
      if (runs <= command.capacity()) {
        if (isHead) {
          HostColumns.store(command.keysOut(), runs - 1, keys.item(i));
        }
        combiner.store(runs - 1, total);
      }
    }
    HostColumns.set(command.runs(), 0, runs);
    return runs;
  }

  private static Prefixes<Flagged> restarting(Combiner combiner) {
    return new Prefixes<>(
        null,
        (a, b) ->
            b.restarts() ? b : new Flagged(a.restarts(), combiner.combine(a.value(), b.value())));
  }
}
