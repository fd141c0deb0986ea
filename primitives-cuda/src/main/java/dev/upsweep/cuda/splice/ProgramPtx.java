package dev.upsweep.cuda.splice;

import static java.util.Objects.requireNonNull;

import dev.upsweep.cuda.ptx.Environment;
import dev.upsweep.cuda.ptx.FunctionPtx;
import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the PTX of programs and functions, for one item at a time. */
final class ProgramPtx {
  private final PtxWriter out;
  private final ValuePtx values;
  private final Arguments arguments;
  private final Signature signature;
  private final StatusPtx status;

  ProgramPtx(PtxWriter out, Arguments arguments, Signature signature, StatusPtx status) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.arguments = arguments;
    this.signature = signature;
    this.status = status;
  }

  ColumnPtx column(Step load) {
    return new ColumnPtx(
        out, arguments, ((Step.Load) load.action()).column(), signature.start(load).argument());
  }

  ColumnPtx column(List<Column> outputs, int leaf) {
    return new ColumnPtx(
        out, arguments, outputs.get(leaf), signature.start(outputs).argument() + 2 * leaf);
  }

  List<BlockTotalsPtx> totals() {
    return signature.totals().stream().map(this::totals).toList();
  }

  private BlockTotalsPtx totals(BlockTotals table) {
    List<Column> columns = table.action().captured().get(table.target().slot()).columns();
    return new BlockTotalsPtx(out, table, column(columns, 0));
  }

  /**
   * Runs {@code body}, which is given a label to abandon its work by. The results are zero if it
   * does, or if the predicate {@code skip} is true.
   */
  List<String> orZeros(
      List<Storage> types, @Nullable String skip, Function<String, List<String>> body) {
    List<String> results = values.zeros(types);
    String done = out.label();
    if (skip != null) {
      out.line("@" + skip + " bra " + done);
    }
    List<String> computed = body.apply(done);
    for (int i = 0; i < types.size(); i++) {
      values.move(types.get(i), results.get(i), computed.get(i));
    }
    out.place(done);
    return results;
  }

  /**
   * An item's leaves.
   *
   * @param known the registers of the index, and of any loads that have been made already
   */
  List<String> item(Program program, Map<Integer, String> known, String abandon) {
    for (Step step : program.steps()) {
      if (!step.results().isEmpty() && known.containsKey(step.results().get(0))) {
        continue;
      }
      List<String> operands = registers(step.operands(), known);
      List<String> results =
          step.isGuarded()
              ? orZeros(
                  program.typesOf(step.results()),
                  values.test("eq.s32", requireNonNull(known.get(step.guard())), 0),
                  unused -> step(program, step, operands, abandon))
              : step(program, step, operands, abandon);
      for (int i = 0; i < results.size(); i++) {
        known.put(step.results().get(i), results.get(i));
      }
    }
    return registers(program.outputs(), known);
  }

  private static List<String> registers(List<Integer> numbers, Map<Integer, String> known) {
    return numbers.stream().map(number -> requireNonNull(known.get(number))).toList();
  }

  private List<String> step(Program program, Step step, List<String> in, String abandon) {
    Step.Action action = step.action();
    List<Storage> inTypes = program.typesOf(step.operands());
    List<Storage> types = program.typesOf(step.results());
    int argument = signature.start(step).argument();
    if (action instanceof Step.Call call) {
      return call(call.function(), inTypes, in, types, abandon);
    } else if (action instanceof Step.Constant) {
      return List.of(arguments.read(argument, types.get(0)));
    } else if (action instanceof Step.Affine) {
      return List.of(
          values.compute(
              Storage.I64, "mad.lo.s64", in.get(0), arguments.read(argument), in.get(1)));
    } else if (action instanceof Step.Load) {
      return List.of(column(step).load(in.get(0)));
    }
    return switch ((Step.Basic) action) {
      case CONVERT -> List.of(values.convert(inTypes.get(0), types.get(0), in.get(0)));
      case REINTERPRET -> in;
      case IS_FIRST ->
          List.of(
              values.compute(Storage.BOOL, "selp.b32", 1, 0, values.test("eq.s64", in.get(0), 0)));
      case PREDECESSOR ->
          List.of(
              values.compute(
                  Storage.I64, "max.s64", values.compute(Storage.I64, "sub.s64", in.get(0), 1), 0));
      case CHOOSE ->
          List.of(
              values.compute(
                  types.get(0),
                  "selp.b" + ValuePtx.width(types.get(0)),
                  in.get(1),
                  in.get(2),
                  values.test("ne.s32", in.get(0), 0)));
    };
  }

  /** Calls a function on stored bits, and gives stored bits. */
  List<String> call(
      BoundFunction function,
      List<Storage> inTypes,
      List<String> in,
      List<Storage> types,
      String abandon) {
    IrFunction ir = function.closure().get().function();
    return values.narrow(
        types,
        FunctionPtx.emit(out, ir, values.widen(inTypes, in), new Captures(function, ir, abandon)));
  }

  private final class Captures implements Environment {
    private final List<BoundFunction.Captured> captured;
    private final IrFunction ir;
    private final Signature.Start start;
    private final String abandon;

    Captures(BoundFunction function, IrFunction ir, String abandon) {
      this.captured = function.captured();
      this.ir = ir;
      this.start = signature.start(function);
      this.abandon = abandon;
    }

    @Override
    public String scalar(int slot) {
      return arguments.read(start.argument() + slot, Storage.of(ir.scalars().get(slot)));
    }

    @Override
    public String size(int slot) {
      return at(captured.get(slot).size(), "0").get(0);
    }

    @Override
    public List<String> get(int slot, String index) {
      Program program = captured.get(slot).item();
      return values.widen(program.outputTypes(), at(program, index));
    }

    private List<String> at(Program program, String index) {
      return item(program, new HashMap<>(Map.of(Program.INDEX, held(index))), abandon);
    }

    private String held(String operand) {
      return values.compute(Storage.I64, "mov.b64", operand);
    }

    @Override
    public void set(int slot, String index, List<String> leaves) {
      List<Column> columns = captured.get(slot).columns();
      for (int leaf = 0; leaf < columns.size(); leaf++) {
        column(columns, leaf)
            .store(held(index), values.narrow(columns.get(leaf).type(), leaves.get(leaf)));
      }
    }

    @Override
    public String update(Ir.Atomic atomic, String index, List<String> operands) {
      for (BlockTotals table : signature.totals()) {
        if (table.target().slot() == atomic.slot()) {
          totals(table).update(held(index), operands.get(0));
          // Nothing reads the old value.
          return operands.get(0);
        }
      }
      return column(captured.get(atomic.slot()).columns(), 0)
          .atomic(held(index))
          .update(atomic, ir, NanGuard.of(atomic, ir, captured), operands);
    }

    @Override
    public void loop() {
      status.leaveIfFailed(abandon);
    }

    @Override
    public void fail(int site, String first, String second) {
      status.note(start.site() + site, first, second);
      out.line("bra " + abandon);
    }
  }
}
