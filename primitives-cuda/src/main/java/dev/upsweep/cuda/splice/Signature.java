package dev.upsweep.cuda.splice;

import static java.util.Objects.requireNonNull;

import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.FailureSite;
import dev.upsweep.lambda.Ir;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Divides an open kernel into its shape, which decides its code, and its arguments, which do not.
 * Addresses, strides, constants and captured values are arguments. Types, functions, the wiring of
 * steps, alignment and whether a stride is 0 or 1 are shape.
 */
public final class Signature {
  /** The arguments start with these, which say where a failure is reported. */
  public static final int ALARM = 0;

  public static final int REPORT = 1;
  public static final int TICKET = 2;
  public static final int FIRST_SITE = 3;
  private static final int STATUS_WORDS = 4;

  /** The size of the widest load or store. */
  public static final int PACK_BYTES = 16;

  private static final int NONE = -1;

  /** How a column's items lie in memory. */
  enum Layout {
    BROADCAST,
    ALIGNED,
    CONTIGUOUS,
    STRIDED;

    /** Alignment counts only where whole packs are moved. */
    static Layout of(Column column, boolean inPacks) {
      if (column.stride() != 1) {
        return column.stride() == 0 ? BROADCAST : STRIDED;
      }
      return inPacks && column.address() % PACK_BYTES == 0 ? ALIGNED : CONTIGUOUS;
    }
  }

  private static final class Longs {
    long[] values = new long[16];
    int size;

    void add(long value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size);
      }
      values[size++] = value;
    }
  }

  private final Shape shape;
  private final Longs arguments = new Longs();
  private final List<FailureSite> sites = new ArrayList<>(0);
  private final List<BoundFunction> functions = new ArrayList<>(2);
  // For the splicer alone: where each step's, function's and output's arguments start, and its
  // sites.
  private final @Nullable Map<Object, Start> starts;
  private final List<BlockTotals> totals;
  private boolean prints;

  record Start(int argument, int site) {}

  private Signature(OpenKernel kernel, @Nullable Map<Object, Start> starts) {
    shape = new Shape(kernel.spec());
    this.starts = starts;
    arguments.size = STATUS_WORDS;
    totals = BlockTotals.of(kernel);
    for (int i = 0; i < totals.size(); i++) {
      shape.add(NONE - 1 - totals.get(i).target().slot());
    }
    add(kernel.load());
    Items other = kernel.other();
    if (starts != null
        && other != null
        && other.program().steps().stream().anyMatch(starts::containsKey)) {
      throw new IllegalStateException(kernel.spec().name() + "'s two inputs share a step");
    }
    add(other);
    Operator op = kernel.op();
    if (op != null) {
      add(op.function());
    }
    shape.add(NONE);
    for (int i = 0; i < kernel.stored().size(); i++) {
      shape.add(code(kernel.stored().get(i)));
    }
    addOutputs(kernel.out(), /* inPacks= */ true);
    OpenKernel.Carry carry = kernel.carry();
    if (carry != null) {
      add(carry.items(), /* inPacks= */ false);
      addOutputs(carry.out(), /* inPacks= */ false);
    }
    OpenKernel.Precedence precedence = kernel.precedence();
    if (precedence != null) {
      add(precedence);
    }
  }

  private void add(OpenKernel.Precedence precedence) {
    KeyOrder order = precedence.order();
    shape.add(order.descending() ? -order.leaves() : order.leaves());
    Program keys = precedence.keys();
    shape.add(keys == null ? 0 : 1);
    if (keys != null) {
      add(keys, /* inPacks= */ false);
    }
    for (BoundFunction function : Arrays.asList(order.precedes(), precedence.disorder())) {
      shape.add(function == null ? 0 : 1);
      if (function != null) {
        add(function);
      }
    }
  }

  public static Signature of(OpenKernel kernel) {
    return new Signature(kernel, null);
  }

  static Signature withStarts(OpenKernel kernel) {
    return new Signature(kernel, new IdentityHashMap<>());
  }

  public Shape shape() {
    return shape;
  }

  /** The kernel's own parameters, and then the arguments, with the status words still zero. */
  public long[] arguments(long[] parameters) {
    long[] all = Arrays.copyOf(parameters, parameters.length + arguments.size);
    System.arraycopy(arguments.values, 0, all, parameters.length, arguments.size);
    return all;
  }

  /** Where the kernel can fail, by the numbers that it reports. */
  public List<FailureSite> sites() {
    return sites;
  }

  public boolean prints() {
    return prints;
  }

  List<BlockTotals> totals() {
    return totals;
  }

  Start start(Object part) {
    return requireNonNull(requireNonNull(starts).get(part));
  }

  private void mark(Object part) {
    if (starts != null) {
      starts.put(part, new Start(arguments.size, sites.size()));
    }
  }

  private void add(@Nullable Items items) {
    shape.add(items == null ? NONE : code(items.form()));
    if (items != null) {
      shape.add(items.keyWord());
      add(items.program(), /* inPacks= */ true);
    }
  }

  private void add(Program program, boolean inPacks) {
    List<Step> steps = program.steps();
    shape.add(steps.size());
    for (int at = 0; at < steps.size(); at++) {
      Step step = steps.get(at);
      mark(step);
      shape.add(step.guard());
      addValues(step.operands());
      shape.add(step.results().size());
      for (int i = 0; i < step.results().size(); i++) {
        shape.add(code(program.types().get(step.results().get(i))));
      }
      Step.Action action = step.action();
      if (action instanceof Step.Constant constant) {
        shape.add(-2);
        arguments.add(constant.bits());
      } else if (action instanceof Step.Affine affine) {
        shape.add(-3);
        arguments.add(affine.step());
      } else if (action instanceof Step.Load load) {
        shape.add(-4);
        add(load.column(), inPacks && isDirect(step));
        shape.add(inPacks ? successor(program, step) : NONE);
      } else if (action instanceof Step.Call call) {
        shape.add(-5);
        add(call.function());
      } else {
        shape.add(code((Step.Basic) action));
      }
    }
    addValues(program.outputs());
  }

  /** Whether a step always loads the item's own index, so that a pack of items can load at once. */
  static boolean isDirect(Step step) {
    return step.action() instanceof Step.Load
        && !step.isGuarded()
        && step.operands().get(0) == Program.INDEX;
  }

  /**
   * If a step loads the item before the one that a direct load does, that load's value, which the
   * previous item of a pack has already. Otherwise negative.
   */
  static int successor(Program program, Step step) {
    if (!(step.action() instanceof Step.Load)
        || step.isGuarded()
        || step.operands().get(0) == Program.INDEX) {
      return NONE;
    }
    boolean isPrevious = false;
    int successor = NONE;
    for (Step other : program.steps()) {
      isPrevious |=
          other.action() == Step.Basic.PREDECESSOR
              && other.operands().get(0) == Program.INDEX
              && other.results().equals(step.operands());
      if (isDirect(other) && other.action().equals(step.action())) {
        successor = other.results().get(0);
      }
    }
    return isPrevious ? successor : NONE;
  }

  private void addValues(List<Integer> values) {
    shape.add(values.size());
    for (int i = 0; i < values.size(); i++) {
      shape.add(values.get(i));
    }
  }

  // Two words: the address, and the stride in bytes.
  private void add(Column column, boolean inPacks) {
    shape.add(code(column.type()));
    shape.add(code(Layout.of(column, inPacks)));
    arguments.add(column.address());
    arguments.add(column.stride() * column.type().bytes());
  }

  private void addOutputs(List<Column> columns, boolean inPacks) {
    mark(columns);
    shape.add(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      add(columns.get(i), inPacks);
    }
  }

  private void add(BoundFunction function) {
    for (int i = 0; i < functions.size(); i++) {
      if (isSame(functions.get(i), function)) {
        shape.add(NONE - i);
        return;
      }
    }
    functions.add(function);
    mark(function);
    Closure closure = function.closure().get();
    shape.add(closure.function().id());
    if (!closure.sites().isEmpty()) {
      sites.addAll(closure.sites());
    }
    prints |= !closure.function().lines().isEmpty();
    for (long scalar : closure.scalars()) {
      arguments.add(scalar);
    }
    for (int slot = 0; slot < function.captured().size(); slot++) {
      BoundFunction.Captured captured = function.captured().get(slot);
      add(captured.item(), /* inPacks= */ false);
      add(captured.size(), /* inPacks= */ false);
      addOutputs(captured.columns(), /* inPacks= */ false);
    }
    List<Ir.Atomic> atomics = closure.function().atomics();
    for (int i = 0; i < atomics.size(); i++) {
      shape.add(code(NanGuard.of(atomics.get(i), closure.function(), function.captured())));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(BoundFunction a, BoundFunction b) {
    return a == b;
  }

  // A shape never leaves this JVM, so the order of an enum's constants is as good a code as any.
  @SuppressWarnings("EnumOrdinal")
  private static int code(Enum<?> constant) {
    return constant.ordinal();
  }
}
