package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.sort.KeyType;
import dev.upsweep.cuda.sort.RadixSort;
import dev.upsweep.cuda.sort.RadixSort.Segments;
import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fits any sort to the radix sort, which knows only 32- and 64-bit keys and payloads. Those are
 * sorted as they are. For anything else it sorts the items' indices by their order keys, 64 bits at
 * a time from the least significant, and then gathers.
 */
final class CudaSort {
  /** From here on, sorting 32-bit indices saves more than a launch to widen them costs. */
  private static final long LEAST_NARROWED = 1 << 20;

  private final Gpu gpu;
  private final Command.Sort command;
  private final long count;
  private final Length length;
  private final Segments segments;

  private CudaSort(Gpu gpu, Command.Sort command, Segments segments) {
    this.gpu = gpu;
    this.command = command;
    this.segments = segments;
    count = command.count();
    length = new Length(count, null);
  }

  static void run(Gpu gpu, Command.Sort command) {
    run(gpu, command, Segments.WHOLE);
  }

  static void run(Gpu gpu, Command.Sort command, Segments segments) {
    if (command.count() == 0) {
      return;
    }
    Program values = command.values();
    CudaSort sort = new CudaSort(gpu, command, segments);
    if (isOneWideLeaf(command.keys()) && (values == null || isOneWideLeaf(values))) {
      sort.directly();
    } else {
      sort.byPermutation();
    }
  }

  private static boolean isOneWideLeaf(Program program) {
    return program.outputs().size() == 1 && program.outputTypes().get(0).bytes() >= Integer.BYTES;
  }

  private static boolean isIndices(Program program) {
    return program.outputs().equals(List.of(Program.INDEX));
  }

  private static KeyType keyType(Storage type) {
    return KeyType.valueOf(type.name());
  }

  private void directly() {
    Storage type = command.keys().outputTypes().get(0);
    List<Column> keysOut = command.keysOut();
    boolean contiguous = !keysOut.isEmpty() && keysOut.get(0).stride() == 1;
    Column keys = contiguous ? keysOut.get(0) : Scratch.column(gpu, type, count);
    long keysIn = addressOf(command.keys(), keys);
    Program values = command.values();
    if (values == null) {
      radixSort(type, keysIn, keys, 0, null);
    } else {
      boolean narrows = isIndices(values) && count >= LEAST_NARROWED && count <= 1L << Integer.SIZE;
      Column out = narrows ? Scratch.column(gpu, Storage.U32, count) : command.valuesOut().get(0);
      long valuesIn = isIndices(values) ? 0 : addressOf(values, out);
      radixSort(type, keysIn, keys, valuesIn, out);
      if (narrows) {
        CudaTransform.run(gpu, gathering(List.of(), out), length, command.valuesOut());
      }
    }
    if (!contiguous && !keysOut.isEmpty()) {
      CudaTransform.run(gpu, Program.loading(List.of(keys)), length, keysOut);
    }
  }

  /** Sorts into some columns. Values at address 0 are the indices. */
  private void radixSort(
      Storage type, long keysIn, Column keys, long valuesIn, @Nullable Column values) {
    RadixSort.sort(
        gpu,
        keyType(type),
        command.descending(),
        count,
        segments,
        keysIn,
        keys.address(),
        values == null ? 0 : values.type().bytes(),
        valuesIn,
        values == null ? 0 : values.address());
  }

  /** Where a program's items lie one after another; in {@code spare}, if they must be evaluated. */
  private long addressOf(Program program, Column spare) {
    List<Column> plain = Plain.columns(program);
    if (plain != null) {
      return plain.get(0).address();
    }
    CudaTransform.run(gpu, program, length, List.of(spare));
    return spare.address();
  }

  private void byPermutation() {
    List<Column> keys = evaluated(command.keys(), command.keysOut());
    Column permutation =
        Scratch.column(gpu, count <= 1L << Integer.SIZE ? Storage.U32 : Storage.U64, count);
    int words = WordLayout.words(command.keys().outputTypes());
    int lastWord = (words - 1) / 2 * 2;
    for (int word = lastWord; word >= 0; word -= 2) {
      boolean isFirstPass = word == lastWord;
      Items part =
          new Items(
              isFirstPass ? Program.loading(keys) : gathering(keys, permutation),
              Items.Form.ASCENDING_KEY,
              word);
      Storage type = word + 1 < words ? Storage.U64 : Storage.U32;
      gpu.withOwnScratch(
          () -> {
            Column digits = Scratch.column(gpu, type, count);
            CudaTransform.launch(gpu, part, length, List.of(digits));
            long order = isFirstPass ? 0 : permutation.address();
            radixSort(type, digits.address(), digits, order, permutation);
          });
    }
    if (!command.keysOut().isEmpty()) {
      CudaTransform.launch(
          gpu, Items.packed(gathering(keys, permutation)), length, command.keysOut());
    }
    Program values = command.values();
    if (values != null) {
      Program sorted =
          isIndices(values)
              ? gathering(List.of(), permutation)
              : gathering(evaluated(values, List.of()), permutation);
      CudaTransform.launch(gpu, Items.packed(sorted), length, command.valuesOut());
    }
  }

  /** A program's items in columns that storing to {@code out} does not change. */
  private List<Column> evaluated(Program program, List<Column> out) {
    List<Column> plain = Plain.columns(program);
    if (plain != null && (out.isEmpty() || plain.get(0).address() != out.get(0).address())) {
      return plain;
    }
    List<Column> copy = Scratch.columns(gpu, program.outputTypes(), count);
    CudaTransform.run(gpu, program, length, copy);
    return copy;
  }

  /** The columns in the permutation's order; with no columns, the permutation itself. */
  private static Program gathering(List<Column> columns, Column permutation) {
    Program.Builder program = new Program.Builder();
    int index =
        program.add(
            Step.Basic.CONVERT,
            program.load(List.of(permutation), Program.INDEX),
            Step.ALWAYS,
            Storage.I64);
    return program.build(columns.isEmpty() ? List.of(index) : program.load(columns, index));
  }
}
