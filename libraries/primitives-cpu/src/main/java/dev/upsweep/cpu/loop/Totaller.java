package dev.upsweep.cpu.loop;

import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads, computes and combines in one loop, which reads Java arrays where they lie. It takes the
 * items in its own order, so the operator must {@linkplain Operator#folds fold}.
 */
public final class Totaller {
  /** Of the steps, in {@link Loop.Shape#TOTAL}. */
  private static final int COPIES = 3;

  private final Items sources;
  private final int stretch;
  private final Steps steps;
  private final Words[] columns;
  private final Loop loop;

  private Totaller(Fusion fusion, Program combining, Tile totals) {
    sources = new Items(fusion.sources(), Tile.SIZE);
    stretch = fusion.inputs().isEmpty() ? Workers.GRAIN : Tile.SIZE;
    steps = Steps.sliding(combining);
    Words[] in = sources.outputs().leaves;
    columns = Words.joined(in, totals.leaves);
    loop = Loops.fused(Loop.Shape.TOTAL, steps, fusion.inputs(), in, totals.leaves);
  }

  /** Null if the operator does not fold, or the items cost so much that it would gain nothing. */
  public static @Nullable Totaller of(Program program, Operator op, Tile totals) {
    if (!op.folds()) {
      return null;
    }
    Fusion fusion = Fusion.sliding(program);
    Program combining = thenCombining(fusion.rest(), op);
    return Steps.fit(combining, COPIES) && !Weights.loops(combining)
        ? new Totaller(fusion, combining, totals)
        : null;
  }

  /** Adds a last step, which is the operator on values of its own. */
  private static Program thenCombining(Program program, Operator op) {
    List<Storage> leaves = op.type().leaves();
    List<Storage> types = new ArrayList<>(program.types());
    List<Integer> operands =
        IntStream.range(0, 2 * leaves.size()).mapToObj(i -> types.size() + i).toList();
    types.addAll(leaves);
    types.addAll(leaves);
    List<Step> steps = new ArrayList<>(program.steps());
    steps.add(
        new Step(
            new Step.Call(op.function()),
            operands,
            Step.ALWAYS,
            operands.subList(0, leaves.size())));
    return new Program(types, steps, program.outputs());
  }

  /**
   * Takes at most {@link Workers#GRAIN} items. Leaves in the tile, from 1 on, totals that together
   * cover them, and returns their number. That is three for each tile or page, at most.
   */
  public int total(long from, long to) {
    int end = 1;
    for (long first = from; first < to; first += stretch) {
      int count = (int) Math.min(stretch, to - first);
      sources.range(first, count);
      for (int start = 0, stop; start < count; start = stop) {
        stop = steps.slide(first, start, count);
        end = loop.run(columns, start, stop, end, steps);
      }
    }
    return end - 1;
  }
}
