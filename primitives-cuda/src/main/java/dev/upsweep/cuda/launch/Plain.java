package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.Signature;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Recognises the programs and columns that precompiled kernels take. */
final class Plain {
  /** Rows are named family_operator_type, with _of_type if the items are converted as they load. */
  private record Row(KernelFamily family, BuiltIn op, Storage type, @Nullable Storage loaded) {
    Optional<Tiling> find() {
      String name = family.name() + "_" + op + "_" + type + (loaded == null ? "" : "_of_" + loaded);
      return family.find(name.toLowerCase(Locale.ROOT)).map(Tiling::of);
    }

    // A record's own, through method handles, take an interpreter many times as long.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Row row
          && row.family == family
          && row.op == op
          && row.type == type
          && row.loaded == loaded;
    }

    @Override
    public int hashCode() {
      return family.hashCode() ^ op.hashCode() ^ type.hashCode();
    }
  }

  private static final Map<Row, Optional<Tiling>> ROWS = new ConcurrentHashMap<>();

  private Plain() {}

  /** The column whose consecutive items are a value, if the value is only that. */
  static @Nullable Column contiguous(Program program, int value) {
    Step step = definition(program, value);
    return step != null
            && step.action() instanceof Step.Load load
            && !step.isGuarded()
            && step.operands().get(0) == Program.INDEX
            && load.column().stride() == 1
        ? load.column()
        : null;
  }

  /** Null for the index. */
  private static @Nullable Step definition(Program program, int value) {
    List<Step> steps = program.steps();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).results().contains(value)) {
        return steps.get(i);
      }
    }
    return null;
  }

  /** The column of each output, if the program does nothing but load them. */
  static @Nullable List<Column> columns(Program program) {
    if (program.steps().size() != program.outputs().size()) {
      return null;
    }
    List<Column> columns = new ArrayList<>(2);
    for (int i = 0; i < program.outputs().size(); i++) {
      Column column = contiguous(program, program.outputs().get(i));
      if (column == null) {
        return null;
      }
      columns.add(column);
    }
    return columns;
  }

  static boolean isAligned(Column column) {
    return column.stride() == 1 && column.address() % Signature.PACK_BYTES == 0;
  }

  /** The precompiled reduction or scan of a program, with the column that it reads. */
  record Match(Tiling tiling, Column in) {}

  static @Nullable Match match(KernelFamily family, Program items, Operator op, List<Column> out) {
    BuiltIn builtIn = op.builtIn();
    List<Step> steps = items.steps();
    Storage type = op.type().leaves().get(0);
    boolean converts = steps.size() == 2 && steps.get(1).action() == Step.Basic.CONVERT;
    if (builtIn == null || (steps.size() != 1 && !converts) || out.get(0).type() != type) {
      return null;
    }
    Column in =
        contiguous(items, converts ? steps.get(1).operands().get(0) : items.outputs().get(0));
    if (in == null || !isAligned(in)) {
      return null;
    }
    Row row = new Row(family, builtIn, type, converts ? in.type() : null);
    Optional<Tiling> tiling = ROWS.computeIfAbsent(row, Row::find);
    return tiling.isPresent() ? new Match(tiling.get(), in) : null;
  }

  /** The program whose items are all these leaves. */
  static Program constant(List<Storage> types, List<Long> leaves) {
    if (types.size() == 1) {
      return Program.constant(types.get(0), leaves.get(0));
    }
    Program.Builder program = new Program.Builder();
    List<Integer> outputs = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      outputs.add(
          program.add(new Step.Constant(leaves.get(i)), List.of(), Step.ALWAYS, types.get(i)));
    }
    return program.build(outputs);
  }

  /** The {@code init} of an exclusive scan, or zeros for the hook of an inclusive one. */
  static Program orZeros(@Nullable Program init, List<Storage> types) {
    return init != null ? init : constant(types, Collections.nCopies(types.size(), 0L));
  }
}
