package dev.upsweep.cpu.loop;

import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.HostAtomics;
import dev.upsweep.spi.host.HostColumns;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A captured array or vector, for one thread. Generated code reads its fields ahead of a loop, and
 * calls its methods, with Java bits, only for what it cannot do in line.
 */
public final class Sequence {
  private static final long UNKNOWN = -1;

  private static final class Locks {
    static final Object[] ALL = Stream.generate(Object::new).limit(1024).toArray();

    private Locks() {}
  }

  /** Whether no other thread updates it. */
  final boolean isOwn;

  /** Null unless its program is short enough to be written out wherever an element is read. */
  final @Nullable Steps steps;

  /** Whether {@link #size()} cannot fail, and fits an int. */
  final boolean hasIntSize;

  /** Known if so. */
  long size;

  private final BoundFunction.Captured captured;
  private final Program program;
  private final Storage[] types;
  private final long[] operands = new long[2];
  private @Nullable Items view;
  private Tile item = new Tile();

  Sequence(BoundFunction.Captured captured, boolean isOwn) {
    this.captured = captured;
    this.isOwn = isOwn;
    program =
        captured.item().steps().size() > 1 ? UnreadLoads.dropped(captured.item()) : captured.item();
    types = program.outputTypes().toArray(Storage[]::new);
    size = captured.constantSize();
    hasIntSize = cannotFail(captured.size()) && size() <= Integer.MAX_VALUE;
    boolean written = !captured.columns().isEmpty();
    steps = Steps.fit(program, 1) ? new Steps(program, written, /* isAlone= */ false) : null;
  }

  private static boolean cannotFail(Program program) {
    for (Step step : program.steps()) {
      if (step.action() instanceof Step.Call call
          && !(call.function().captured().isEmpty()
              && call.function().closure().get().sites().isEmpty())) {
        return false;
      }
    }
    return true;
  }

  /** Adds all that its code depends on. */
  void describe(StringBuilder traits) {
    traits.append(hasIntSize ? 'i' : 'l').append(isOwn ? 'o' : 's');
    if (steps != null) {
      steps.describe(traits);
    }
  }

  long size() {
    if (size == UNKNOWN) {
      size = new Items(captured.size(), 1).range(0, 1).last().get(0);
    }
    return size;
  }

  /** An element's first leaf. */
  long get(long index) {
    if (program.steps().size() == 1 && program.steps().get(0).action() instanceof Step.Load load) {
      return types[0].widen(HostColumns.get(load.column(), index));
    }
    view = view == null ? new Items(program, 1) : view;
    item = view.range(index, 1);
    return leaf(0);
  }

  /** Another leaf of the element that was read last. */
  long leaf(int leaf) {
    return types[leaf].widen(item.leaves[leaf].get(0));
  }

  void set(long index, int leaf, long bits) {
    Column column = captured.columns().get(leaf);
    HostColumns.set(column, index, column.type().narrow(bits));
  }

  /** Returns what the element was. */
  long update(AtomicOperation operation, long index, long first, long second) {
    Column column = captured.columns().get(0);
    operands[0] = first;
    operands[1] = second;
    int position = (int) (column.offset() + index * column.stride());
    synchronized (Locks.ALL[position & (Locks.ALL.length - 1)]) {
      return HostAtomics.update(operation, column, index, operands);
    }
  }
}
