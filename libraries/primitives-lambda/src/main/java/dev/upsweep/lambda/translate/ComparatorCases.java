package dev.upsweep.lambda.translate;

import static java.util.Objects.requireNonNull;

import dev.upsweep.lambda.Arithmetic;
import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.Ir.Operand;
import dev.upsweep.lambda.Ir.Variable;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Operation;
import dev.upsweep.lambda.ssa.Builder;
import dev.upsweep.lambda.ssa.Pruner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs a comparator on symbols, once for each way in which its keys can compare. What it computes
 * from one item, be that the first or the second, is written once into a function of one item. So
 * the same key of both items is the same variable there.
 */
final class ComparatorCases {
  /** The sign of the result, where each key of the first item is less (-1), equal or greater. */
  record Case(Map<Operand, Integer> relations, int sign) {}

  /** A term of the function of one item, and which items it comes from. */
  private record Value(Operand term, int source) {}

  private static final int NEITHER = 0;
  private static final int FIRST = 1;
  private static final int SECOND = 2;
  private static final int BOTH = FIRST | SECOND;

  /** The source of a difference of narrow keys. Its term is its sign, and its size is unknown. */
  private static final int DIFFERENCE = 4;

  /** Enough for six keys that are all compared, whatever the first gives. */
  private static final int MOST_CASES = 729;

  /** The comparator does something other than compare keys. */
  @SuppressWarnings("serial")
  private static final class Keyless extends RuntimeException {}

  private final Closure closure;
  private final IrFunction comparator;
  private final Builder builder = new Builder();
  private final Builder.Draft entry = builder.entry();
  private final Map<List<?>, List<Variable>> written = new HashMap<>();

  /** The bits of the terms that follow from the captured numbers. */
  private final Map<Operand, Long> captured = new HashMap<>();

  /** The terms that are too small for a difference to overflow. */
  private final Set<Operand> narrow = new HashSet<>();

  private final List<Integer> choices = new ArrayList<>();
  private boolean dependOnScalars;

  // The state of one run. Its checks and loads are kept with the items that they were made of.
  private final Map<Operand, Value> values = new HashMap<>();
  private final Map<Operand, Integer> relations = new LinkedHashMap<>();
  private final Map<List<?>, Integer> effects = new HashMap<>();

  ComparatorCases(Closure closure) {
    this.closure = closure;
    comparator = closure.function();
    for (Kind leaf : comparator.parameters().subList(0, comparator.parameters().size() / 2)) {
      entry.parameters.add(variable(leaf));
    }
  }

  /**
   * Cases that cover all pairs of items, or none. Each makes the same checks and loads of both
   * items, so a sort of two items or more would make them of all.
   */
  List<Case> list() {
    List<Case> cases = new ArrayList<>();
    Set<Map<List<?>, Integer>> allEffects = new HashSet<>();
    try {
      require(!comparator.loops());
      do {
        int sign = run();
        cases.add(new Case(new LinkedHashMap<>(relations), sign));
        allEffects.add(Map.copyOf(effects));
        require(allEffects.size() == 1 && cases.size() <= MOST_CASES);
        require(!effects.containsValue(FIRST) && !effects.containsValue(SECOND));
      } while (chooseNext());
      return cases;
    } catch (Keyless e) {
      return List.of();
    }
  }

  boolean dependOnScalars() {
    return dependOnScalars;
  }

  /** The function of one item that gives a key of the cases. */
  ComparatorKeys.Key slice(Operand key, boolean descending) {
    Builder.Draft last = builder.suspend();
    last.exit = new Ir.Return(List.of(key));
    Pruner pruned = new Pruner(builder);
    builder.resume(last);
    IrFunction function =
        new IrFunction(
            comparator.parameters().subList(0, entry.parameters.size()),
            List.of(key.kind()),
            pruned.scalars().stream().map(comparator.scalars()::get).toList(),
            comparator.sequences(),
            comparator.sites(),
            pruned.blocks(),
            builder.variableCount(),
            Map.of(),
            pruned::isUsed);
    return new ComparatorKeys.Key(function, pruned.scalars(), descending);
  }

  /** Counts in threes, through the relations in the order in which a run asks for them. */
  private boolean chooseNext() {
    while (!choices.isEmpty()) {
      int last = choices.remove(choices.size() - 1);
      if (last < 1) {
        choices.add(last + 1);
        return true;
      }
    }
    return false;
  }

  private int run() {
    relations.clear();
    effects.clear();
    Ir.Block block = comparator.blocks().get(0);
    int leaves = entry.parameters.size();
    for (int i = 0; i < 2 * leaves; i++) {
      Value leaf = new Value(entry.parameters.get(i % leaves), i < leaves ? FIRST : SECOND);
      values.put(block.parameters().get(i), leaf);
    }
    block.instructions().forEach(this::execute);
    while (!(block.exit() instanceof Ir.Return)) {
      require(!(block.exit() instanceof Ir.Fail));
      block =
          enter(block.exit() instanceof Ir.Branch b ? take(b) : ((Ir.Jump) block.exit()).edge());
    }
    Value result = value(((Ir.Return) block.exit()).values().get(0));
    return Long.signum(bits(result));
  }

  private Ir.Block enter(Ir.Edge edge) {
    Ir.Block block = comparator.blocks().get(edge.target());
    for (int i = 0; i < edge.arguments().size(); i++) {
      values.put(block.parameters().get(i), value(edge.arguments().get(i)));
    }
    block.instructions().forEach(this::execute);
    return block;
  }

  /** A branch whose way is not known has to be a check, which the function of one item gets. */
  private Ir.Edge take(Ir.Branch branch) {
    Value condition = value(branch.condition());
    if (isKnown(condition)) {
      return bits(condition) != 0 ? branch.ifTrue() : branch.ifFalse();
    }
    boolean failsIf = comparator.blocks().get(branch.ifTrue().target()).exit() instanceof Ir.Fail;
    if (!(enter(failsIf ? branch.ifTrue() : branch.ifFalse()).exit() instanceof Ir.Fail fail)) {
      throw new Keyless();
    }
    Value first = value(fail.first());
    Value second = value(fail.second());
    require((condition.source | first.source | second.source) == condition.source);
    List<?> check = List.of(failsIf, condition.term);
    effects.merge(check, condition.source, (a, b) -> a | b);
    if (written.putIfAbsent(check, List.of()) == null) {
      builder.fork(failsIf ? condition.term : builder.not(condition.term)).exit =
          new Ir.Fail(fail.site(), first.term, second.term);
    }
    return failsIf ? branch.ifFalse() : branch.ifTrue();
  }

  private void execute(Ir.Instruction instruction) {
    if (instruction instanceof Ir.Compute compute) {
      List<Value> in = compute.operands().stream().map(this::value).toList();
      values.put(compute.result(), compute(compute.operation(), compute.result().kind(), in));
    } else if (instruction instanceof Ir.Scalar scalar) {
      int slot = scalar.slot();
      Operand term =
          write(List.of("scalar", slot), scalar.result().kind(), to -> new Ir.Scalar(to, slot));
      captured.put(term, closure.scalars()[slot]);
      values.put(scalar.result(), new Value(term, NEITHER));
    } else if (instruction instanceof Ir.Size size) {
      int slot = size.slot();
      Operand term = write(List.of("size", slot), Kind.LONG, to -> new Ir.Size(to, slot));
      values.put(size.result(), new Value(term, NEITHER));
    } else if (instruction instanceof Ir.Load load) {
      Value index = value(load.index());
      require(index.source != DIFFERENCE);
      List<?> name = List.of("load", load.slot(), index.term);
      List<Kind> leaves = comparator.sequences().get(load.slot()).leaves();
      List<Variable> terms = write(name, leaves, to -> new Ir.Load(to, load.slot(), index.term));
      effects.merge(name, index.source, (a, b) -> a | b);
      for (int leaf = 0; leaf < terms.size(); leaf++) {
        values.put(load.results().get(leaf), new Value(terms.get(leaf), index.source));
      }
    } else {
      throw new Keyless();
    }
  }

  private Value compute(Operation operation, Kind kind, List<Value> in) {
    if (operation == Operation.SELECT && isKnown(in.get(0))) {
      return in.get(bits(in.get(0)) != 0 ? 1 : 2);
    }
    int source = in.stream().mapToInt(Value::source).reduce(NEITHER, (a, b) -> a | b);
    if (source >= BOTH) {
      return source == BOTH ? compare(operation, in) : ofDifference(operation, in);
    }
    List<Operand> terms = in.stream().map(Value::term).toList();
    if (terms.stream().allMatch(Ir.Constant.class::isInstance)) {
      return new Value(new Ir.Constant(evaluate(operation, kind, terms), kind), NEITHER);
    }
    Operand term =
        write(List.of(operation, kind, terms), kind, to -> new Ir.Compute(to, operation, terms));
    if (in.stream().allMatch(this::isKnown)) {
      captured.put(term, evaluate(operation, kind, terms));
    }
    boolean keepsNarrow =
        switch (operation) {
          case AND, OR, XOR, SELECT -> terms.stream().allMatch(this::isNarrow);
          default -> operation.isComparison();
        };
    if (keepsNarrow) {
      narrow.add(term);
    }
    return new Value(term, source);
  }

  /** The only place where the two items may meet. */
  private Value compare(Operation operation, List<Value> in) {
    Operand key = in.get(0).term;
    boolean subtracts = operation == Operation.SUBTRACT && isNarrow(key);
    require((subtracts || isSignedComparison(operation)) && !key.kind().isFloating());
    require(key.equals(in.get(1).term));
    if (!relations.containsKey(key) && relations.size() == choices.size()) {
      choices.add(-1);
    }
    int relation = relations.computeIfAbsent(key, next -> choices.get(relations.size()));
    Operand sign = Builder.constant(in.get(0).source == FIRST ? relation : -relation);
    long bits = evaluate(operation, Kind.INT, List.of(sign, Builder.ZERO));
    return new Value(Builder.constant((int) bits), subtracts && bits != 0 ? DIFFERENCE : NEITHER);
  }

  /** What can be told from a sign: how it compares with zero, and the sign of its negation. */
  private Value ofDifference(Operation operation, List<Value> in) {
    boolean compares = isSignedComparison(operation);
    if (operation != Operation.NEGATE) {
      require(compares || operation == Operation.MULTIPLY);
      Value other = in.get(in.get(0).source == DIFFERENCE ? 1 : 0);
      require(isKnown(other) && Math.abs(bits(other)) == (compares ? 0 : 1));
    }
    long bits = evaluate(operation, Kind.INT, in.stream().map(Value::term).toList());
    return new Value(Builder.constant((int) bits), compares ? NEITHER : DIFFERENCE);
  }

  private static boolean isSignedComparison(Operation operation) {
    return operation.isComparison() && operation != Operation.LESS_UNSIGNED;
  }

  private boolean isNarrow(Operand term) {
    return term instanceof Ir.Constant constant
        ? term.kind() == Kind.INT && Math.abs(constant.bits()) <= Character.MAX_VALUE
        : narrow.contains(term);
  }

  private boolean isKnown(Value value) {
    return value.source == NEITHER
        && (value.term instanceof Ir.Constant || captured.containsKey(value.term));
  }

  /** Of a value on which the case depends. */
  private long bits(Value value) {
    require(isKnown(value) || value.source == DIFFERENCE);
    dependOnScalars |= value.term instanceof Variable;
    return bitsOf(value.term);
  }

  private long bitsOf(Operand term) {
    return term instanceof Ir.Constant known ? known.bits() : requireNonNull(captured.get(term));
  }

  private long evaluate(Operation operation, Kind kind, List<Operand> terms) {
    long[] bits = terms.stream().mapToLong(this::bitsOf).toArray();
    return Arithmetic.evaluate(operation, terms.get(0).kind(), kind, bits);
  }

  private Value value(Operand operand) {
    return operand instanceof Ir.Constant
        ? new Value(operand, NEITHER)
        : requireNonNull(values.get(operand));
  }

  private Operand write(List<?> name, Kind kind, Function<Variable, Ir.Instruction> instruction) {
    return write(name, List.of(kind), to -> instruction.apply(to.get(0))).get(0);
  }

  /** Adds an instruction to the function of one item, unless it has it. */
  private List<Variable> write(
      List<?> name, List<Kind> kinds, Function<List<Variable>, Ir.Instruction> instruction) {
    return written.computeIfAbsent(
        name,
        absent -> {
          List<Variable> results = kinds.stream().map(this::variable).toList();
          builder.add(instruction.apply(results));
          return results;
        });
  }

  private Variable variable(Kind kind) {
    Variable variable = builder.variable(kind);
    if (kind != kind.computational()) {
      narrow.add(variable);
    }
    return variable;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new Keyless();
    }
  }
}
