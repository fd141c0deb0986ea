package dev.upsweep.testkit.oracle;

import dev.upsweep.lambda.Arithmetic;
import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;
import dev.upsweep.lambda.ValueType;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.Evaluator;
import dev.upsweep.spi.host.HostAtomics;
import dev.upsweep.spi.host.HostColumns;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs a function's IR, where calling the Java function itself will not do. */
public final class Interpreter {
  /** What operations mean, in the terms of {@link Arithmetic#evaluate}. */
  @FunctionalInterface
  public interface Meaning {
    long evaluate(Operation operation, Kind from, Kind to, long[] operands);
  }

  private final BoundFunction function;
  private final Meaning meaning;
  private final Closure closure;
  private final List<Evaluator> items;
  private final List<Evaluator> sizes;
  private final long[] variables;

  private Interpreter(BoundFunction function, Meaning meaning) {
    this.function = function;
    this.meaning = meaning;
    closure = function.closure().get();
    items = function.captured().stream().map(slot -> new Evaluator(slot.item())).toList();
    sizes = function.captured().stream().map(slot -> new Evaluator(slot.size())).toList();
    variables = new long[closure.function().variableCount()];
  }

  /** The function, interpreted. It is for one thread at a time. */
  public static BoundFunction interpreted(BoundFunction function, Meaning meaning) {
    return Rebinding.runBy(function, new Interpreter(function, meaning)::invoke);
  }

  static Stream<Ir.Compute> computations(BoundFunction function) {
    return instructions(function, Ir.Compute.class);
  }

  static <I extends Ir.Instruction> Stream<I> instructions(BoundFunction function, Class<I> kind) {
    return function.closure().get().function().blocks().stream()
        .flatMap(block -> block.instructions().stream())
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  private Object invoke(Object[] arguments) {
    IrFunction code = closure.function();
    long[] leaves = new long[code.parameters().size()];
    for (int i = 0, at = 0; i < arguments.length; i++) {
      ValueType type = function.parameters().get(i);
      type.flatten(arguments[i], leaves, at);
      at += type.leaves().size();
    }
    Ir.Block block = code.blocks().get(0);
    while (true) {
      assign(block.parameters(), leaves);
      block.instructions().forEach(this::execute);
      Ir.Edge edge;
      if (block.exit() instanceof Ir.Jump jump) {
        edge = jump.edge();
      } else if (block.exit() instanceof Ir.Branch branch) {
        edge = bits(branch.condition()) != 0 ? branch.ifTrue() : branch.ifFalse();
      } else if (block.exit() instanceof Ir.Fail fail) {
        throw code.sites().get(fail.site()).toException(bits(fail.first()), bits(fail.second()));
      } else {
        ValueType result = function.result();
        return result == null
            ? arguments
            : result.assemble(bits(((Ir.Return) block.exit()).values()), 0);
      }
      leaves = bits(edge.arguments());
      block = code.blocks().get(edge.target());
    }
  }

  private void execute(Ir.Instruction instruction) {
    if (instruction instanceof Ir.Compute c) {
      variables[c.result().id()] =
          meaning.evaluate(
              c.operation(), c.operands().get(0).kind(), c.result().kind(), bits(c.operands()));
    } else if (instruction instanceof Ir.Scalar scalar) {
      variables[scalar.result().id()] = closure.scalars()[scalar.slot()];
    } else if (instruction instanceof Ir.Size size) {
      variables[size.result().id()] = sizes.get(size.slot()).item(0)[0];
    } else if (instruction instanceof Ir.Load load) {
      List<Storage> types = function.captured().get(load.slot()).type().leaves();
      long[] leaves = items.get(load.slot()).item(bits(load.index()));
      Arrays.setAll(leaves, leaf -> types.get(leaf).widen(leaves[leaf]));
      assign(load.results(), leaves);
    } else if (instruction instanceof Ir.Store store) {
      List<Column> columns = function.captured().get(store.slot()).columns();
      long[] leaves = bits(store.values());
      Arrays.setAll(leaves, leaf -> columns.get(leaf).type().narrow(leaves[leaf]));
      HostColumns.store(columns, bits(store.index()), leaves);
    } else if (instruction instanceof Ir.Atomic atomic) {
      Column column = function.captured().get(atomic.slot()).columns().get(0);
      variables[atomic.result().id()] =
          HostAtomics.update(
              atomic.operation(), column, bits(atomic.index()), bits(atomic.values()));
    }
  }

  private void assign(List<Ir.Variable> targets, long[] bits) {
    for (int i = 0; i < bits.length; i++) {
      variables[targets.get(i).id()] = bits[i];
    }
  }

  private long[] bits(List<Ir.Operand> operands) {
    long[] bits = new long[operands.size()];
    Arrays.setAll(bits, i -> bits(operands.get(i)));
    return bits;
  }

  private long bits(Ir.Operand operand) {
    return operand instanceof Ir.Constant constant
        ? constant.bits()
        : variables[((Ir.Variable) operand).id()];
  }
}
