package dev.upsweep.internal.expr;

import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Flattens a tree of views into one {@link Program}. Reorderings are pushed down to the loads, so
 * only the items that the consumer asks for are computed, and a view that is reached twice at the
 * same index is computed once.
 */
public final class Lowering {
  /** Reached only when each level of a deep tree reads the level below at several indices. */
  static final int MAX_STEPS = 1 << 20;

  /** Trees up to this deep are walked by recursion, which is quicker. */
  private static final int SHALLOW = 16;

  /** What the program's memory and functions are bound to. */
  public interface Binder {
    /**
     * A column of a stored node, at {@code offset + i * stride} of its buffer.
     *
     * @param items how many indices, from 0, it may be read at; negative for any in the node
     */
    Column column(Node stored, int leaf, long offset, long stride, long items);

    /** The stored bits of a leaf of a {@linkplain Node#isReadScalar read scalar}. */
    long value(Node scalar, int leaf);

    BoundFunction bind(UserFunction function);

    /** Whether the program will run at every index, which a captured view's will not. */
    boolean needsEachItem();

    /** Some nodes' items end to end, as a node that takes few steps. Null if it cannot have one. */
    @Nullable Node joined(List<Node> pieces);
  }

  /** The index {@code offset + value(base) * step}, needed only where {@code guard} is true. */
  private record Position(int base, long offset, long step, int guard) {
    static Position of(int base, int guard) {
      return new Position(base, 0, 1, guard);
    }

    Position guardedBy(int newGuard) {
      return newGuard == guard ? this : new Position(base, offset, step, newGuard);
    }
  }

  /** A record's own methods, through method handles, take an interpreter many times as long. */
  private record Visit(Node node, Position at) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Visit that
          && that.node == node
          && that.at.base == at.base
          && that.at.offset == at.offset
          && that.at.step == at.step
          && that.at.guard == at.guard;
    }

    @Override
    public int hashCode() {
      return node.hashCode()
          + Long.hashCode(((at.offset * 8191 + at.step) * 8191 + at.base) * 8191 + at.guard);
    }
  }

  private record Shift(int base, long step, int by, int guard) {}

  private final Binder binder;
  private final long items;
  private final Program.Builder program = new Program.Builder();
  private final Map<Visit, List<Integer>> lowered = new HashMap<>();
  private final Map<Shift, Integer> shifts = new HashMap<>();
  private final Map<Visit, Visit> shortcuts = new HashMap<>();
  private final Deque<Visit> pending = new ArrayDeque<>(0);

  /** Once one long concatenation has to be fused, those within it are not examined again. */
  private boolean fusesAll;

  private Lowering(Binder binder, long items) {
    this.binder = binder;
    this.items = items;
  }

  /** The program whose outputs are the nodes' leaves, for indices below {@code items}. */
  public static Program lower(List<Node> nodes, long items, Binder binder) {
    // The commonest input has no tree to walk.
    Node only = nodes.size() == 1 ? nodes.get(0) : null;
    if (only != null
        && only.form() instanceof Node.Stored stored
        && !only.type().isRecord()
        && !only.isReadScalar()) {
      return Program.loading(binder.column(only, 0, stored.offset(), stored.stride(), items));
    }
    Lowering lowering = new Lowering(binder, items);
    Position each = Position.of(Program.INDEX, Step.ALWAYS);
    List<Integer> outputs = new ArrayList<>(nodes.size());
    for (int i = 0; i < nodes.size(); i++) {
      outputs.addAll(lowering.lower(nodes.get(i), each));
    }
    return lowering.program.build(outputs);
  }

  private List<Integer> lower(Node root, Position at) {
    List<Integer> leaves = need(root, at);
    for (; leaves == null; leaves = need(root, at)) {
      lowerPending();
    }
    return leaves;
  }

  private void lowerPending() {
    while (!pending.isEmpty()) {
      Visit visit = pending.element();
      List<Integer> leaves =
          lowered.containsKey(visit) ? lowered.get(visit) : attempt(visit.node(), visit.at());
      if (leaves != null) {
        lowered.put(pending.pop(), leaves);
      }
      requireFewSteps();
    }
  }

  private void requireFewSteps() {
    if (program.size() > MAX_STEPS) {
      throw new IllegalArgumentException(
          "this view takes more than %d steps an item: evaluate part of it first, with Policy.copyOf"
              .formatted(MAX_STEPS));
    }
  }

  /** A node's leaves, or null after queuing a deep one, which has to be lowered first. */
  private @Nullable List<Integer> need(Node node, Position at) {
    Visit visit = new Visit(node, at);
    List<Integer> leaves = lowered.get(visit);
    if (leaves == null && node.depth() > SHALLOW) {
      pending.push(visit);
    } else if (leaves == null) {
      leaves = attempt(node, at);
      if (leaves != null) {
        lowered.put(visit, leaves);
      }
      requireFewSteps();
    }
    return leaves;
  }

  private @Nullable List<Integer> attempt(Node node, Position at) {
    Node.Form form = node.form();
    List<Storage> types = node.type().leaves();
    if (form instanceof Node.Stored) {
      return each(types, leaf -> load(node, leaf, at));
    } else if (form instanceof Node.Component component) {
      return List.of(load(node.inputs().get(0), component.leaf(), at));
    } else if (form instanceof Node.Constant constant) {
      return each(
          types, leaf -> constant(constant.leaves().get(leaf), types.get(leaf), at.guard()));
    } else if (form instanceof Node.Reindex reindex) {
      return reindex(node, reindex, at);
    } else if (form == Node.Basic.INDICES) {
      return List.of(index(at));
    } else if (form instanceof Node.OfIndex function) {
      return program.add(function.step(), List.of(index(at)), at.guard(), types);
    } else if (form == Node.Basic.GATHER || node.isPlaced()) {
      Visit shortcut =
          fusesAll || !Concatenations.isLong(node)
              ? null
              : shortcuts.computeIfAbsent(new Visit(node, at), this::shortcut);
      return shortcut == null ? gather(node, at) : need(shortcut.node(), shortcut.at());
    }
    Visit stored =
        isLongLength(node, at)
            ? shortcuts.computeIfAbsent(new Visit(node, at), this::stored)
            : null;
    if (stored != null) {
      return need(stored.node(), at);
    }
    List<Integer> operands = operands(node, at);
    if (operands == null || form == Node.Basic.COLUMNS) {
      return operands;
    } else if (form instanceof Node.Leaf leaf) {
      return List.of(operands.get(leaf.index()));
    } else if (form instanceof Node.Apply apply) {
      return program.add(new Step.Call(binder.bind(apply.function())), operands, at.guard(), types);
    }
    return program.add(
        form == Node.Basic.CONVERT ? Step.Basic.CONVERT : Step.Basic.REINTERPRET,
        operands,
        at.guard(),
        types);
  }

  private int load(Node node, int leaf, Position at) {
    if (node.isReadScalar()) {
      return constant(binder.value(node, leaf), node.type().leaves().get(leaf), at.guard());
    }
    Node.Stored stored = node.memory();
    long offset = stored.offset() + at.offset() * stored.stride();
    // A guard may be all that keeps an index within the vector.
    long range = at.base() == Program.INDEX && at.guard() == Step.ALWAYS ? items : -1;
    Column column = binder.column(node, leaf, offset, at.step() * stored.stride(), range);
    return program.add(
        new Step.Load(column), List.of(at.base()), at.guard(), node.type().leaves().get(leaf));
  }

  // The deepest input goes first, so that few values are alive at any point of a long chain.
  private @Nullable List<Integer> operands(Node node, Position at) {
    List<Node> inputs = node.inputs();
    Node deepest = inputs.get(0);
    for (int i = 1; i < inputs.size(); i++) {
      deepest = inputs.get(i).depth() > deepest.depth() ? inputs.get(i) : deepest;
    }
    List<Integer> first = need(deepest, at);
    if (first == null || inputs.size() == 1) {
      return first;
    }
    List<Integer> operands = new ArrayList<>(inputs.size());
    for (int i = 0; i < inputs.size(); i++) {
      Node input = inputs.get(i);
      List<Integer> leaves = input == deepest ? first : need(input, at);
      if (leaves == null) {
        return null;
      }
      operands.addAll(leaves);
    }
    return operands;
  }

  private @Nullable List<Integer> reindex(Node node, Node.Reindex reindex, Position at) {
    long offset = reindex.offset() + at.offset() * reindex.step();
    long step = at.step() * reindex.step();
    Node source = node.inputs().get(0);
    if (node.inputs().size() == 1) {
      return need(
          source, new Position(step == 0 ? Program.INDEX : at.base(), offset, step, at.guard()));
    }
    List<Integer> by = need(node.inputs().get(1), new Position(Program.INDEX, 0, 0, at.guard()));
    if (by == null) {
      return null;
    }
    int base =
        shifts.computeIfAbsent(
            new Shift(at.base(), step, by.get(0), at.guard()),
            s ->
                program.add(
                    new Step.Affine(s.step()), List.of(s.base(), s.by()), s.guard(), Storage.I64));
    return need(source, new Position(base, offset, 1, at.guard()));
  }

  private @Nullable List<Integer> gather(Node node, Position at) {
    List<Node> inputs = node.inputs();
    boolean masked = inputs.size() > 2;
    List<Integer> mask = masked ? need(inputs.get(2), at) : List.of(at.guard());
    if (mask == null) {
      return null;
    }
    List<Integer> index = need(inputs.get(1), at.guardedBy(mask.get(0)));
    if (index == null) {
      return null;
    }
    Position inner = Position.of(index.get(0), mask.get(0));
    if (masked && inputs.get(1).form() == Node.Basic.INDICES && !shareFallback(node, at, inner)) {
      return null;
    }
    List<Integer> item = need(inputs.get(0), inner);
    if (item == null || !masked) {
      return item;
    }
    List<Integer> otherwise = need(inputs.get(3), at);
    if (otherwise == null) {
      return null;
    }
    List<Storage> types = node.type().leaves();
    return each(
        types,
        leaf ->
            program.add(
                Step.Basic.CHOOSE,
                List.of(mask.get(0), item.get(leaf), otherwise.get(leaf)),
                at.guard(),
                types.get(leaf)));
  }

  /**
   * A choice computes its fallback at every index. So a function of that, or of its predecessor,
   * takes them from outside the guard, where loads are shared and wide. False if one is queued.
   */
  private boolean shareFallback(Node choice, Position at, Position guarded) {
    Node chosen = choice.inputs().get(0);
    Node fallback = choice.inputs().get(3);
    for (int i = 0; chosen.form() instanceof Node.Apply && i < chosen.inputs().size(); i++) {
      Node operand = chosen.inputs().get(i);
      if (operand == fallback || Comparisons.isPrevious(operand, fallback)) {
        List<Integer> leaves = need(operand, at);
        if (leaves == null) {
          return false;
        }
        lowered.put(new Visit(operand, guarded), leaves);
      }
    }
    return true;
  }

  /** The same items as a visit to a long concatenation gives, in fewer steps. */
  private @Nullable Visit shortcut(Visit visit) {
    Node concat = visit.node();
    Position at = visit.at();
    long count = at.step() == 0 ? Math.min(items, 1) : items;
    boolean readsEach =
        at.base() == Program.INDEX && at.guard() == Step.ALWAYS && binder.needsEachItem();
    Node source = null;
    if (readsEach && count > 0 && count <= concat.extent().bound() && concat.extent().isKnown()) {
      List<Node> pieces =
          Concatenations.parts(new Part(concat, at.offset(), at.step(), count)).stream()
              .map(Part::sliced)
              .toList();
      source = pieces.size() > Concatenations.MAX_FUSED_PIECES ? joined(pieces) : fused(pieces);
      at = new Position(Program.INDEX, 0, at.step() == 0 ? 0 : 1, Step.ALWAYS);
    } else {
      List<Node> pieces = Concatenations.pieces(concat);
      boolean readsAll = readsEach && count == concat.extent().bound();
      if (readsAll || Concatenations.areWorthCopying(pieces, items)) {
        source = pieces.isEmpty() ? Node.zeros(concat.type(), concat.extent()) : joined(pieces);
      }
    }
    fusesAll = source == null;
    return source == null ? null : new Visit(source, at);
  }

  /** Whether each item would compute one number anew, such as the sum of many pieces' lengths. */
  private boolean isLongLength(Node node, Position at) {
    return node.depth() > Concatenations.MAX_FUSED_PIECES
        && node.extent().equals(Extent.ONE)
        && at.step() == 0
        && at.guard() == Step.ALWAYS
        && items > 1
        && binder.needsEachItem();
  }

  private @Nullable Visit stored(Visit visit) {
    Node copy = binder.joined(List.of(visit.node()));
    return copy == null ? null : new Visit(copy, visit.at());
  }

  private @Nullable Node joined(List<Node> pieces) {
    return Concatenations.areShallow(pieces) ? binder.joined(pieces) : null;
  }

  private static Node fused(List<Node> pieces) {
    return pieces.stream().reduce(Reorderings::concat).orElseThrow();
  }

  private int index(Position at) {
    if (at.offset() == 0 && at.step() == 1) {
      return at.base();
    }
    int offset = constant(at.offset(), Storage.I64, at.guard());
    return program.add(
        new Step.Affine(at.step()), List.of(at.base(), offset), at.guard(), Storage.I64);
  }

  private int constant(long bits, Storage type, int guard) {
    return program.add(new Step.Constant(bits), List.of(), guard, type);
  }

  private static List<Integer> each(List<Storage> leaves, IntUnaryOperator value) {
    if (leaves.size() == 1) {
      return List.of(value.applyAsInt(0));
    }
    List<Integer> values = new ArrayList<>(leaves.size());
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      values.add(value.applyAsInt(leaf));
    }
    return values;
  }
}
