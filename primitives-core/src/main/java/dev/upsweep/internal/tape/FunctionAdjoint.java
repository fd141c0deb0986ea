package dev.upsweep.internal.tape;

import static java.util.Objects.requireNonNull;

import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.expr.UserFunction;
import dev.upsweep.internal.expr.Uses;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.queue.Allocations;
import dev.upsweep.internal.tape.adjoint.AdjointClass;
import dev.upsweep.internal.tape.adjoint.Capture;
import dev.upsweep.internal.tape.adjoint.Marks;
import dev.upsweep.internal.tape.adjoint.Request;
import dev.upsweep.internal.tape.adjoint.Request.Column;
import dev.upsweep.internal.vec.View;
import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.Ir.Variable;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.lambda.Kind;
import dev.upsweep.lambda.Translation;
import dev.upsweep.lambda.UntranslatableException;
import dev.upsweep.lambda.ValueType;
import dev.upsweep.spi.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The backward pass of one of the user's lambdas: a view's function, or an action. */
final class FunctionAdjoint {
  /** Each costs a pass over the items. More than so many are added atomically instead. */
  private static final int MAX_UNIFORM_ELEMENTS = 16;

  private record Element(Column column, long index) {}

  /** A leaf of the adjoint's parameters, whose items are made only if it reads them. */
  private record Argument(ElementType type, Supplier<Node> items) {
    static Argument of(Node items) {
      return new Argument(items.type(), () -> items);
    }
  }

  private final Backward back;
  private final Closure closure;
  private final IrFunction code;
  private final List<Node> captured;
  private final UniformLoads indices;
  private final Map<Element, Set<Variable>> uniform = new LinkedHashMap<>();
  private final Set<Variable> scattered = new HashSet<>();
  private final List<Argument> arguments = new ArrayList<>();
  private final List<Node> totals = new ArrayList<>();

  /** Where gradients wait that were added to a captured view, which is not memory. */
  private final Map<Column, Node> deposits = new LinkedHashMap<>();

  private final Map<Column, Node> written = new HashMap<>();
  private final Map<Column, Collisions> contested = new HashMap<>();
  private Map<Integer, Node> extremes = Map.of();
  private List<Integer> seeded = List.of();
  private Extent extent = Extent.ONE;

  FunctionAdjoint(Backward back, UserFunction function) {
    this.back = back;
    back.trace().requireUnchanged(function);
    closure = back.trace().marked(function);
    code = closure.function();
    captured = closure.sequences().stream().map(back.trace()::captured).toList();
    indices = new UniformLoads(closure, captured);
    sortLoads();
  }

  private void sortLoads() {
    for (Ir.Instruction instruction : Uses.instructions(code)) {
      if (instruction instanceof Ir.Load load && back.trace().isActive(captured.get(load.slot()))) {
        Node source = captured.get(load.slot());
        Long index = indices.value(load.index());
        for (int leaf : source.type().floats()) {
          Variable loaded = load.results().get(leaf);
          if (index == null || index < 0 || index >= source.extent().bound()) {
            scattered.add(loaded);
          } else {
            Element element = new Element(new Column(load.slot(), leaf), index);
            uniform.computeIfAbsent(element, key -> new HashSet<>()).add(loaded);
          }
        }
      }
    }
    if (uniform.size() > MAX_UNIFORM_ELEMENTS) {
      uniform.values().forEach(scattered::addAll);
      uniform.clear();
    }
  }

  /** Pushes the gradient of a view of this function to its inputs, and to what it captures. */
  void ofView(Node view, Positions at, Gradient gradient) {
    extent = at.extent();
    for (Node input : view.inputs()) {
      for (int i = 0; i < input.type().leaves().size(); i++) {
        int leaf = i;
        arguments.add(
            new Argument(input.leaf(leaf).type(), () -> back.values(input, at).leaf(leaf)));
      }
    }
    seeded = List.copyOf(gradient.leaves().keySet());
    gradient.leaves().values().forEach(seed -> arguments.add(Argument.of(seed)));
    int first = 0;
    for (Node input : view.inputs()) {
      for (int leaf : back.trace().isActive(input) ? input.type().floats() : List.<Integer>of()) {
        total(Set.of(code.blocks().get(0).parameters().get(first + leaf)))
            .ifPresent(terms -> back.push(input, at, Gradient.of(leaf, terms)));
      }
      first += input.type().leaves().size();
    }
    uniform.forEach((element, loads) -> total(loads).ifPresent(terms -> push(element, terms)));
    act(List.of());
  }

  /**
   * Runs the adjoint of an action.
   *
   * @param targets the memory that it wrote, by slot
   * @param results what those became that it took the least or greatest into
   */
  void ofAction(long count, Map<Integer, Node> targets, Map<Integer, Node> results) {
    targets.forEach(
        (slot, target) ->
            back.memory()
                .of(target)
                .leaves()
                .forEach((leaf, column) -> written.put(new Column(slot, leaf), column)));
    if (written.isEmpty()) {
      return;
    }
    for (Ir.Atomic atomic : code.atomics()) {
      if (atomic.operation().exchanges() && written.containsKey(new Column(atomic.slot(), 0))) {
        throw back.trace()
            .site()
            .notDifferentiable(
                "its action exchanges elements that have a gradient, in no promised order."
                    + " Minima and maxima of types narrower than 32 bits do so too");
      }
    }
    extent = Extent.of(count);
    extremes = results;
    // Where indices run in order, the last to store an element is then the first to be reversed.
    arguments.add(Argument.of(Reorderings.reversed(Node.indices(extent))));
    if (count > 1 && !(uniform.isEmpty() && scattered.isEmpty())) {
      written.keySet().stream()
          .filter(column -> gradients(column).extent().bound() > 0)
          .collect(Collectors.groupingBy(column -> gradients(column).allocation()))
          .values()
          .forEach(this::watchForCollisions);
    }
    for (Element element : uniform.keySet()) {
      Column column = element.column();
      ElementType type = Gradient.type(captured.get(column.slot()).type(), column.leaf());
      totals.add(Allocations.uninitialized(back.steps(), type, count));
      push(element, totals.get(totals.size() - 1));
    }
    act(List.copyOf(uniform.values()));
  }

  /** Of the columns that the action writes one column of memory through. */
  private void watchForCollisions(List<Column> aliases) {
    Set<Integer> slots = aliases.stream().map(Column::slot).collect(Collectors.toSet());
    List<Ir.Operand> elements = new ArrayList<>();
    boolean stores = false;
    for (Ir.Instruction instruction : Uses.instructions(code)) {
      if (instruction instanceof Ir.Store store && slots.contains(store.slot())) {
        elements.add(store.index());
        stores = true;
      } else if (instruction instanceof Ir.Atomic atomic && slots.contains(atomic.slot())) {
        elements.add(atomic.index());
      }
    }
    if (stores
        && (slots.size() > 1
            || !new OwnElements(code, indices).areApart(elements, extent.bound()))) {
      Collisions table =
          new Collisions(back.steps(), aliases.stream().map(this::gradients).toList());
      aliases.forEach(column -> contested.put(column, table));
    }
  }

  private Node gradients(Column writtenColumn) {
    return requireNonNull(written.get(writtenColumn));
  }

  private void push(Element element, Node terms) {
    back.push(
        captured.get(element.column().slot()),
        Positions.repeating(element.index(), extent),
        Gradient.of(element.column().leaf(), terms));
  }

  /** A view of the sum of the gradients of some variables, unless that is always zero. */
  private Optional<Node> total(Set<Variable> variables) {
    return adjoint(List.of(variables), Set.of(), /* isAction= */ false)
        .map(function -> Node.apply(function, argumentsOf(function)));
  }

  private void act(List<Set<Variable>> groups) {
    adjoint(groups, Set.copyOf(scattered), /* isAction= */ true)
        .ifPresent(action -> back.steps().run(new Action(action).on(argumentsOf(action))));
    deposits.forEach(
        (column, terms) -> {
          Node view = captured.get(column.slot());
          back.pushNonZero(
              view,
              Positions.all(view.extent()),
              Gradient.of(column.leaf(), terms.within(view.extent())));
        });
  }

  private Optional<UserFunction> adjoint(
      List<Set<Variable>> groups, Set<Variable> deposited, boolean isAction) {
    List<ValueType> types = arguments.stream().map(argument -> argument.type().value()).toList();
    List<Kind> kinds =
        types.stream().limit(code.parameters().size()).map(type -> type.leaves().get(0)).toList();
    Request request =
        new Request(
            kinds,
            seeded,
            groups,
            deposited,
            Set.copyOf(written.keySet()),
            closure.sequences().indexOf(Marks.VECTOR),
            isAction);
    return AdjointClass.of(code, request)
        .map(type -> translated(type.capturing(this::value), types, isAction));
  }

  private static UserFunction translated(
      AdjointClass.Instance adjoint, List<ValueType> types, boolean isAction) {
    try {
      Translation translation =
          UserFunction.TRANSLATOR.translate(adjoint.lambda(), types, isAction);
      return new UserFunction(adjoint.lambda(), translation, types, adjoint);
    } catch (UntranslatableException pastLimits) {
      throw AdjointClass.tooLarge(pastLimits);
    }
  }

  /** A parameter that the adjoint does not read is a constant, so its memory may have changed. */
  private List<Node> argumentsOf(UserFunction adjoint) {
    IrFunction translated = adjoint.translation().bind().function();
    Set<Ir.Operand> used = Uses.of(translated);
    List<Node> nodes = new ArrayList<>();
    for (Variable parameter : translated.blocks().get(0).parameters()) {
      Argument argument = arguments.get(nodes.size());
      nodes.add(
          used.contains(parameter) ? argument.items().get() : Node.zeros(argument.type(), extent));
    }
    return nodes;
  }

  private Object value(Capture capture) {
    int slot = capture.slot();
    Column column = new Column(slot, capture.leaf());
    Collisions collisions = contested.get(column);
    return switch (capture.role()) {
      case SCALAR -> code.scalars().get(slot).computational().fromBits(closure.scalars()[slot]);
      case ITEMS ->
          View.of(
              (code.loads(slot) == 0
                  ? Node.indices(captured.get(slot).extent())
                  : back.values(captured.get(slot)).leaf(capture.leaf())));
      case LOAD -> GradientStores.adding(deposit(column));
      case STORE ->
          collisions != null
              ? collisions.taking(gradients(column))
              : GradientStores.taking(gradients(column));
      case ADD ->
          collisions != null
              ? collisions.reading(gradients(column))
              : GradientStores.reading(gradients(column));
      case EXTREME ->
          GradientStores.takingIfEqual(gradients(column), requireNonNull(extremes.get(slot)));
      case TOTAL -> GradientStores.storing(totals.get(slot));
    };
  }

  private Node deposit(Column column) {
    Node source = captured.get(column.slot());
    if (source.form() instanceof Node.Stored stored) {
      return back.memory()
          .column(source, column.leaf())
          .reindexed(stored.offset(), stored.stride(), source.extent());
    }
    return deposits.computeIfAbsent(
        column,
        key ->
            back.steps().zeroed(Gradient.type(source.type(), key.leaf()), source.extent().bound()));
  }
}
