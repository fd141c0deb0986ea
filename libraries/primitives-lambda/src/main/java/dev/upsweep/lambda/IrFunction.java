package dev.upsweep.lambda;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * A lambda with every call inlined and every box and record taken apart. It is immutable, and
 * refers to no captured value and to none of the user's classes.
 */
public final class IrFunction {
  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final List<Kind> parameters;
  private final List<Kind> results;
  private final List<Kind> scalars;
  private final List<SequenceSlot> sequences;
  private final List<FailureSite> sites;
  private final List<Ir.Block> blocks;
  private final int variableCount;
  private final Map<Kind, Integer> cells;
  private final int size;
  private final boolean loops;
  private final int[] loads;
  private final int[] sizes;
  private final List<Line> lines;
  private final List<Ir.Atomic> atomics;
  private final Set<Ir.Operand> usedReads;

  public IrFunction(
      List<Kind> parameters,
      List<Kind> results,
      List<Kind> scalars,
      List<SequenceSlot> sequences,
      List<FailureSite> sites,
      List<Ir.Block> blocks,
      int variableCount,
      Map<Kind, Integer> cells,
      Predicate<Ir.Operand> isUsed) {
    this.parameters = List.copyOf(parameters);
    this.results = List.copyOf(results);
    this.scalars = List.copyOf(scalars);
    this.sequences = List.copyOf(sequences);
    this.sites = List.copyOf(sites);
    this.blocks = List.copyOf(blocks);
    this.variableCount = variableCount;
    this.cells = Map.copyOf(cells);
    loops = !loopHeads().isEmpty();
    loads = new int[sequences.size()];
    sizes = new int[sequences.size()];
    List<Line> printed = new ArrayList<>();
    List<Ir.Atomic> updates = new ArrayList<>();
    List<Ir.Variable> reads = new ArrayList<>(blocks.get(0).parameters());
    int total = 0;
    for (Ir.Block block : blocks) {
      total += block.exit() instanceof Ir.Fail ? 6 : 1;
      for (Ir.Instruction instruction : block.instructions()) {
        total += instruction instanceof Ir.Compute compute ? compute.operation().cost() : 2;
        if (instruction instanceof Ir.Load load) {
          loads[load.slot()]++;
          reads.addAll(load.results());
        } else if (instruction instanceof Ir.Size length) {
          sizes[length.slot()]++;
        } else if (instruction instanceof Ir.Print print) {
          printed.add(print.line());
        } else if (instruction instanceof Ir.Atomic atomic) {
          updates.add(atomic);
          reads.add(atomic.result());
        }
      }
    }
    this.size = total;
    lines = List.copyOf(printed);
    atomics = List.copyOf(updates);
    usedReads = Set.copyOf(reads.stream().filter(isUsed).toList());
  }

  /** Unique in this JVM. */
  public long id() {
    return id;
  }

  /** The leaves of all parameters, in order. */
  public List<Kind> parameters() {
    return parameters;
  }

  /** The leaves of the result. */
  public List<Kind> results() {
    return results;
  }

  /** The captured primitives, by slot. */
  public List<Kind> scalars() {
    return scalars;
  }

  /** The captured arrays and vectors, by slot. */
  public List<SequenceSlot> sequences() {
    return sequences;
  }

  public List<FailureSite> sites() {
    return sites;
  }

  /**
   * How many values of a kind one call keeps in memory of its own, for its local arrays. They are
   * numbered from 0.
   */
  public int cells(Kind kind) {
    return cells.getOrDefault(kind, 0);
  }

  public boolean hasCells() {
    return !cells.isEmpty();
  }

  /** What it may print. */
  public List<Line> lines() {
    return lines;
  }

  public List<Ir.Atomic> atomics() {
    return atomics;
  }

  /** Whether anything reads what one of its atomic updates gives. */
  public boolean usesOldValue(Ir.Atomic atomic) {
    return usedReads.contains(atomic.result());
  }

  /** Whether anything reads a parameter, which is one leaf of an argument. */
  public boolean usesParameter(int parameter) {
    return usedReads.contains(blocks.get(0).parameters().get(parameter));
  }

  /** Whether anything reads a leaf that one of its loads gives. */
  public boolean usesLeaf(Ir.Load load, int leaf) {
    return usedReads.contains(load.results().get(leaf));
  }

  /** About how many PTX instructions one inlined copy is. */
  public int size() {
    return size;
  }

  /** At how many places the code reads an element of a captured sequence. */
  public int loads(int slot) {
    return loads[slot];
  }

  /** At how many places the code reads the length of a captured sequence. */
  public int sizes(int slot) {
    return sizes[slot];
  }

  /** Whether it does nothing but return its parameters. */
  public boolean isIdentity() {
    Ir.Block first = blocks.get(0);
    return first.instructions().isEmpty()
        && first.exit() instanceof Ir.Return result
        && Arrays.equals(result.values().toArray(), first.parameters().toArray());
  }

  /** The blocks that an edge goes back to. */
  public BitSet loopHeads() {
    BitSet heads = new BitSet();
    for (int i = 0; i < blocks.size(); i++) {
      Ir.Exit exit = blocks.get(i).exit();
      List<Ir.Edge> edges = List.of();
      if (exit instanceof Ir.Jump jump) {
        edges = List.of(jump.edge());
      } else if (exit instanceof Ir.Branch branch) {
        edges = List.of(branch.ifTrue(), branch.ifFalse());
      }
      for (Ir.Edge edge : edges) {
        if (edge.target() <= i) {
          heads.set(edge.target());
        }
      }
    }
    return heads;
  }

  public boolean loops() {
    return loops;
  }

  /**
   * The body. It starts at the first block, whose parameters are the function's. A variable's
   * definition comes before its uses in this order, and only a loop has an edge that goes back.
   */
  public List<Ir.Block> blocks() {
    return blocks;
  }

  public int variableCount() {
    return variableCount;
  }
}
