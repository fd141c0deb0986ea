package dev.upsweep.reference;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostBuffer;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.spi.host.HostOrder;
import dev.upsweep.spi.host.PagedBuffer;
import java.util.List;
import java.util.function.BiPredicate;

/** A merge sort of the items' positions, which is stable, and works past 2^31 items. */
final class ReferenceSort {
  private final List<Column> keys;
  private final BiPredicate<long[], long[]> precedes;
  private final long[] left;
  private final long[] right;
  private final HostBuffer positions;
  private final HostBuffer merged;

  private ReferenceSort(List<Column> keys, BiPredicate<long[], long[]> precedes, long count) {
    this.keys = keys;
    this.precedes = precedes;
    left = new long[keys.size()];
    right = new long[keys.size()];
    int width = count >>> Integer.SIZE == 0 ? Integer.BYTES : Long.BYTES;
    positions = new PagedBuffer(width, count);
    merged = new PagedBuffer(width, count);
    for (long i = 0; i < count; i++) {
      positions.set(i, i);
    }
  }

  static void run(Command.Sort command) {
    long count = command.count();
    List<Column> keys = evaluate(command.keys(), count);
    List<Column> values = command.values() == null ? List.of() : evaluate(command.values(), count);
    KeyOrder order = new KeyOrder(keys.size(), command.descending(), null);
    ReferenceSort sort = new ReferenceSort(keys, HostOrder.precedes(command.keys(), order), count);
    sort.sort(0, count);
    gather(keys, sort.positions, command.keysOut(), count);
    gather(values, sort.positions, command.valuesOut(), count);
  }

  static void run(Command.MergeSort command) {
    long count = HostColumns.count(command.length());
    List<Column> items = evaluate(command.items(), count);
    ReferenceSort sort =
        new ReferenceSort(
            items.subList(0, command.order().leaves()),
            HostOrder.precedes(command.items(), command.order()),
            count);
    Offsets offsets = command.segments();
    if (offsets == null) {
      sort.sort(0, count);
    } else {
      for (long s = 0, segments = HostColumns.count(offsets.segments()); s < segments; s++) {
        sort.sort(HostColumns.offset(offsets, s, count), HostColumns.offset(offsets, s + 1, count));
      }
    }
    List<Column> stored = items.subList(items.size() - command.out().size(), items.size());
    gather(stored, sort.positions, command.out(), count);
  }

  private static List<Column> evaluate(Program program, long count) {
    List<Column> columns =
        program.outputTypes().stream()
            .map(type -> Column.of(type, new PagedBuffer(type.bytes(), count), 0))
            .toList();
    Evaluator items = new Evaluator(program);
    for (long i = 0; i < count; i++) {
      HostColumns.store(columns, i, items.item(i));
    }
    return columns;
  }

  private static void gather(List<Column> in, HostBuffer positions, List<Column> out, long count) {
    for (int leaf = 0; leaf < out.size(); leaf++) {
      for (long i = 0; i < count; i++) {
        HostColumns.set(out.get(leaf), i, HostColumns.get(in.get(leaf), positions.get(i)));
      }
    }
  }

  private void sort(long from, long to) {
    if (to - from < 2) {
      return;
    }
    long middle = from + (to - from) / 2;
    sort(from, middle);
    sort(middle, to);
    long a = from;
    long b = middle;
    for (long i = from; i < to; i++) {
      boolean takesRight =
          a == middle
              || (b < to
                  && precedes.test(key(positions.get(b), right), key(positions.get(a), left)));
      merged.set(i, positions.get(takesRight ? b++ : a++));
    }
    for (long i = from; i < to; i++) {
      positions.set(i, merged.get(i));
    }
  }

  private long[] key(long position, long[] leaves) {
    for (int leaf = 0; leaf < leaves.length; leaf++) {
      leaves[leaf] = HostColumns.get(keys.get(leaf), position);
    }
    return leaves;
  }
}
