package dev.upsweep.internal.nd;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Divisor;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.queue.Allocations;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.View;
import dev.upsweep.spi.BuiltIn;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The contract's trees over many lines, for a CPU, where an index has to do many rows' work to pay
 * for finding its place. Lambdas inline the methods that take positions.
 */
record HostLines<T>(Vec<T> items, Op<T> op, long inner) {
  private static final int LEAST_ITEMS = 256;
  private static final int MAX_LENGTH = 1 << 28;
  private static final int REDUCED_ROWS = 8;

  /** Lines are scanned side by side, in bands, if so many are neighbours. */
  private static final int LEAST_BAND = 8;

  /**
   * Neighbours are cut into up to so many bands for the threads, and into more if they are wide.
   */
  private static final int SHARED_BANDS = 16;

  private static final int LEAST_CUT_BAND = 256;
  private static final int MAX_BAND = 2_048;

  /** Does something for each column of a band. */
  private interface Columns {
    void each(IntConsumer step);
  }

  /** A layer that sees the steps would take their reads for the user's. */
  static boolean suit(Composition steps, Call call, Lines lines) {
    return steps.device().isHost()
        && call.stepLayers().isEmpty()
        && lines.size() >= LEAST_ITEMS
        && lines.length() <= MAX_LENGTH;
  }

  @SuppressWarnings("unchecked")
  private static HostLines<Object> of(Lines lines, Op<?> op) {
    BuiltIn builtIn = BuiltIn.of(op);
    Op<?> inlined = builtIn == null ? op : builtIn.opFor(lines.items().type());
    return new HostLines<>(View.of(lines.items()), (Op<Object>) inlined, lines.inner());
  }

  /** Lines of a few rows that have the same totals. */
  static Lines shortened(Composition steps, Lines lines, Op<?> op) {
    long length = lines.length();
    if (length <= ShortLines.MAX_ROWS) {
      return lines;
    }
    HostLines<Object> rows = of(lines, op);
    Divisor across = Divisor.of(lines.inner());
    Divisor down = Divisor.of((length - 1) / REDUCED_ROWS + 1);
    Node totals =
        Node.indices(Extent.of(lines.count() * down.value()))
            .map(
                (Long index) -> {
                  long group = across.quotient(index);
                  long plane = down.quotient(group);
                  long row = (group - plane * down.value()) * REDUCED_ROWS;
                  long column = index - group * across.value();
                  return rows.total((plane * length + row) * rows.inner + column, length - row);
                });
    Node stored = steps.evaluated(totals.converted(lines.items().type()));
    return shortened(steps, lines.with(stored, down.value()), op);
  }

  /** R of eight rows, or of those that there are. */
  private T total(long at, long rows) {
    if (rows >= REDUCED_ROWS) {
      return op.apply(four(at), four(at + 4 * inner));
    }
    long rest = at + (rows & 4) * inner;
    if (rows == 4) {
      return four(at);
    }
    T last = (rows & 2) == 0 ? items.get(rest) : two(rest);
    last = (rows & 3) == 3 ? op.apply(last, items.get(rest + 2 * inner)) : last;
    return rows > 4 ? op.apply(four(at), last) : last;
  }

  private T two(long at) {
    return op.apply(items.get(at), items.get(at + inner));
  }

  private T four(long at) {
    return op.apply(two(at), two(at + 2 * inner));
  }

  /** The prefixes of each line, as a temporary. With an {@code init} they are exclusive. */
  static Node scanned(Composition steps, Lines lines, @Nullable Node init, Op<?> op) {
    Node made = Allocations.uninitialized(steps, lines.items().type(), lines.size());
    MutableVec<Object> out = MemoryView.owning(made);
    Vec<Object> start = init == null ? null : View.of(init);
    HostLines<Object> rows = of(lines, op);
    int length = (int) lines.length();
    long inner = lines.inner();
    long wanted = Math.max(1, Math.min(SHARED_BANDS, inner / LEAST_CUT_BAND));
    long width = inner < LEAST_BAND ? 1 : Math.min((inner - 1) / wanted + 1, MAX_BAND);
    Divisor bands = Divisor.of((inner - 1) / width + 1);
    steps.run(
        Action.forEach(
            Extent.of(lines.outer() * bands.value()),
            width == 1
                ? line -> {
                  long at = line + bands.quotient(line) * (length - 1) * inner;
                  rows.scan(at, length, step -> step.accept(0), start, out);
                }
                : band -> {
                  long plane = bands.quotient(band);
                  long first = (band - plane * bands.value()) * width;
                  int columns = (int) Math.min(width, inner - first);
                  Columns all =
                      step -> {
                        for (int column = 0; column < columns; column++) {
                          step.accept(column);
                        }
                      };
                  rows.scan(plane * length * inner + first, length, all, start, out);
                }));
    return made;
  }

  /** Brent and Kung's sweeps, in the output. Their two lowest levels read the items themselves. */
  private void scan(long at, int length, Columns band, @Nullable Vec<T> init, MutableVec<T> out) {
    // E(k), up to E(n), goes k rows on from here.
    long zero = init == null ? at - inner : at;
    int n = init == null ? length : length - 1;
    if (init != null) {
      band.each(c -> out.set(zero + c, init.get(0)));
    } else {
      band.each(c -> out.set(at + c, items.get(at + c)));
      if (n > 1) {
        band.each(c -> out.set(at + inner + c, two(at + c)));
      }
    }
    for (int k = 4; k <= n; k += 4) {
      long row = k * inner;
      band.each(c -> out.set(zero + row + c, four(at - 4 * inner + row + c)));
    }
    int top = Integer.highestOneBit(n);
    for (int distance = 4; distance < top; distance *= 2) {
      sweep(zero, 2 * distance, n, distance, band, out);
    }
    // With no E(0), the first of each level is finished already.
    int first = init == null ? 3 : 1;
    for (int distance = top; distance >= 4; distance /= 2) {
      sweep(zero, first * distance, n, distance, band, out);
    }
    for (int k = 2 * first; k <= n; k += 4) {
      long row = k * inner;
      long back = 2 * inner;
      band.each(
          c ->
              out.set(
                  zero + row + c,
                  op.apply(out.get(zero - back + row + c), two(at - back + row + c))));
    }
    for (int k = first; k <= n; k += 2) {
      long row = k * inner;
      band.each(
          c ->
              out.set(
                  zero + row + c,
                  op.apply(out.get(zero - inner + row + c), items.get(at - inner + row + c))));
    }
  }

  private void sweep(long zero, int from, int n, int distance, Columns band, MutableVec<T> out) {
    long left = zero - distance * inner;
    for (int k = from; k <= n; k += 2 * distance) {
      long row = k * inner;
      band.each(
          c -> out.set(zero + row + c, op.apply(out.get(left + row + c), out.get(zero + row + c))));
    }
  }
}
