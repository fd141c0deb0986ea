package dev.upsweep.cpu.loop;

import static java.util.Objects.requireNonNull;

import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.ArrayBuffer;
import dev.upsweep.spi.host.ChunkedBuffer;
import dev.upsweep.spi.host.HostBuffer;
import dev.upsweep.spi.host.PagedBuffer;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column's memory, in the form in which {@link AccessCode} reaches it soonest. */
public final class Access {
  /** What {@link #memory} is. */
  enum Form {
    ARRAY,
    PAGES,
    BYTE_BUFFER,
    HOST_BUFFER
  }

  /** A guess, for a loop in a function. */
  private static final int LOOP_ROUNDS = 256;

  final Storage type;
  final Form form;
  final long stride;

  /** Null unless this is a window: the one array that has the next items of a column. */
  final @Nullable Column windowed;

  Object memory;
  long offset;

  /** A window on a column that {@link #isInArrays}. */
  Access(Column column) {
    type = column.type();
    form = Form.ARRAY;
    stride = 1;
    windowed = column;
    memory =
        column.buffer() instanceof PagedBuffer paged
            ? paged.pagesToRead()[0]
            : ((ArrayBuffer) column.buffer()).array();
  }

  Access(Column column, boolean written) {
    windowed = null;
    type = column.type();
    offset = column.offset();
    stride = column.stride();
    HostBuffer buffer = (HostBuffer) column.buffer();
    ByteBuffer bytes = buffer instanceof ChunkedBuffer chunked ? chunked.onlyChunk() : null;
    if (buffer instanceof ArrayBuffer array) {
      form = Form.ARRAY;
      memory = array.array();
    } else if (buffer instanceof PagedBuffer paged) {
      Object[] pages = written ? paged.pagesToWrite() : paged.pagesToRead();
      form = pages.length == 1 ? Form.ARRAY : Form.PAGES;
      memory = pages.length == 1 ? pages[0] : pages;
    } else {
      form = bytes == null ? Form.HOST_BUFFER : Form.BYTE_BUFFER;
      memory = bytes == null ? buffer : bytes;
    }
  }

  /** Whether a column is consecutive elements of Java arrays. */
  public static boolean isInArrays(Column column) {
    return column.stride() == 1
        && (column.buffer() instanceof ArrayBuffer || column.buffer() instanceof PagedBuffer);
  }

  /**
   * Moves a window so that its item {@code i} is the column's {@code first + i}, from one i on.
   * Returns how many items it shows from there.
   */
  int slide(long first, int from) {
    Column column = requireNonNull(windowed);
    HostBuffer.Place place =
        requireNonNull(
            ((HostBuffer) column.buffer())
                .place(column.offset() + first + from, /* writing= */ false));
    memory = place.page().array();
    offset = (long) place.at() - from;
    return place.left();
  }

  /** Whether its code has to add {@link #offset}. */
  boolean isOffset() {
    return windowed != null || offset != 0;
  }

  /** Tells the memory that a program gathers from or captures how often it will be indexed. */
  public static void expect(Program program, long items) {
    for (Step step : program.steps()) {
      if (step.action() instanceof Step.Load load
          && step.operands().get(0) != Program.INDEX
          && load.column().buffer() instanceof PagedBuffer paged) {
        paged.expectLookUps(items);
      } else if (step.action() instanceof Step.Call call && !call.function().captured().isEmpty()) {
        List<BoundFunction.Captured> captured = call.function().captured();
        IrFunction code = call.function().closure().get().function();
        long rounds = code.loops() ? items * LOOP_ROUNDS : items;
        for (int slot = 0; slot < captured.size(); slot++) {
          long lookUps = rounds * Math.max(1, code.loads(slot));
          for (Step inner : captured.get(slot).item().steps()) {
            if (inner.action() instanceof Step.Load load
                && load.column().buffer() instanceof PagedBuffer paged) {
              // A blank vector that is written needs all its memory now, in pages or not.
              boolean fills = !captured.get(slot).columns().isEmpty() && paged.isBlank();
              paged.expectLookUps(fills ? Long.MAX_VALUE : lookUps);
            }
          }
          expect(captured.get(slot).item(), items);
        }
      }
    }
  }

  /** The class that code takes {@link #memory} for. */
  Class<?> memoryClass() {
    return switch (form) {
      case ARRAY, PAGES -> memory.getClass();
      case BYTE_BUFFER -> ByteBuffer.class;
      case HOST_BUFFER -> HostBuffer.class;
    };
  }

  /** Adds all that its code depends on. */
  void describe(StringBuilder traits) {
    traits.append(type.name()).append(memoryClass().getName());
    traits
        .append(windowed != null ? "~" : isOffset() ? "+" : "")
        .append(stride == 1 ? "" : "*")
        .append(';');
  }
}
