package dev.upsweep.cuda.launch;

import static java.util.Objects.requireNonNull;

import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.cuda.splice.Items;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Weights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts a program that is too long for one kernel, or that loops on too few items for its consumer's
 * tiles to fill the card. Each stage but the last is a transform that saves, for every item, the
 * values that later stages need. All stages run over the same indices, so no item is computed that
 * the whole program would not have computed.
 */
final class Stager {
  private static final int MAX_STEPS = 128;
  private static final int MAX_INSTRUCTIONS = 2000;
  // Of the 512 words that a kernel can take; an operator or a second input needs the rest.
  private static final int MAX_ARGUMENTS = 220;

  /** For each multiprocessor: two of the usual tiles, in which a thread takes 32 items in turn. */
  private static final long FEW_ITEMS = 16_384;

  private final Gpu gpu;
  private final Program whole;
  private final Length length;
  private final int[] lastUse;
  private final Map<Integer, Column> saved = new HashMap<>();

  private Stager(Gpu gpu, Program whole, Length length) {
    this.gpu = gpu;
    this.whole = whole;
    this.length = length;
    lastUse = new int[whole.types().size()];
    for (int i = 0; i < whole.steps().size(); i++) {
      for (int value : inputs(whole.steps().get(i))) {
        lastUse[value] = i;
      }
    }
    whole.outputs().forEach(value -> lastUse[value] = whole.steps().size());
  }

  /** Queues any stages that a program needs, and returns what is left for its consumer to fuse. */
  static Program fit(Gpu gpu, Program program, Length length) {
    if (length.bound() <= 1 || !loopsOnFew(gpu, program, length)) {
      return shorten(gpu, program, length);
    }
    List<Column> items;
    try {
      items = Scratch.columns(gpu, program.outputTypes(), length.bound());
    } catch (OutOfDeviceMemoryException noRoom) {
      return shorten(gpu, program, length);
    }
    CudaTransform.run(gpu, program, length, items);
    return Program.loading(items);
  }

  /** Whether each item should have a thread to itself. */
  static boolean loopsOnFew(Gpu gpu, Program program, Length length) {
    return Weights.loops(program) && length.bound() <= FEW_ITEMS * gpu.multiprocessors();
  }

  /**
   * As {@link #fit}, but leaves loops to a consumer that computes only some of the items, or that
   * gives each a thread.
   */
  static Program shorten(Gpu gpu, Program program, Length length) {
    int steps = program.steps().size();
    boolean fits =
        steps <= 1
            || (steps <= MAX_STEPS
                && Weights.instructions(program) <= MAX_INSTRUCTIONS
                && Weights.arguments(program) <= MAX_ARGUMENTS);
    return fits ? program : new Stager(gpu, program, length).run();
  }

  private static List<Integer> inputs(Step step) {
    List<Integer> inputs = new ArrayList<>(step.operands());
    if (step.isGuarded()) {
      inputs.add(step.guard());
    }
    return inputs;
  }

  private Program run() {
    int from = 0;
    for (int to = endOfStage(from); to < whole.steps().size(); from = to, to = endOfStage(from)) {
      queueStage(from, to);
    }
    Stage last = new Stage(from, whole.steps().size());
    return last.program.build(whole.outputs().stream().map(last::value).toList());
  }

  private int endOfStage(int from) {
    long instructions = 0;
    int arguments = 0;
    for (int to = from; to < whole.steps().size(); to++) {
      Step step = whole.steps().get(to);
      instructions += Weights.instructions(step);
      arguments +=
          Weights.arguments(step)
              + 2 * (int) inputs(step).stream().filter(saved::containsKey).count();
      // A value that dies at the next step is saved only if the stage ends here.
      int next = to + 1;
      arguments += 2 * (int) step.results().stream().filter(value -> lastUse[value] > next).count();
      if (to > from
          && (to - from == MAX_STEPS
              || instructions > MAX_INSTRUCTIONS
              || arguments > MAX_ARGUMENTS)) {
        return to;
      }
    }
    return whole.steps().size();
  }

  private void queueStage(int from, int to) {
    Stage stage = new Stage(from, to);
    List<Integer> outputs = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Step step : whole.steps().subList(from, to)) {
      for (int value : step.results()) {
        if (lastUse[value] >= to) {
          Column column = Scratch.column(gpu, whole.types().get(value), length.bound());
          outputs.add(stage.value(value));
          columns.add(column);
          saved.put(value, column);
        }
      }
    }
    CudaTransform.launch(gpu, Items.packed(stage.program.build(outputs)), length, columns);

    for (int value : stage.loaded) {
      if (lastUse[value] < to) {
        gpu.recycle(requireNonNull(saved.remove(value)).address());
      }
    }
  }

  /** Some of the steps, after loads of the saved values that they use. */
  private final class Stage {
    final Program.Builder program = new Program.Builder();
    final List<Integer> loaded = new ArrayList<>();
    private final Map<Integer, Integer> renamed =
        new HashMap<>(Map.of(Program.INDEX, Program.INDEX));

    Stage(int from, int to) {
      for (Step step : whole.steps().subList(from, to)) {
        inputs(step).forEach(this::value);
        program.copy(whole, step, renamed);
      }
    }

    /** This stage's number for a value of the whole program. */
    int value(int original) {
      return renamed.computeIfAbsent(
          original,
          value -> {
            loaded.add(value);
            return program.load(List.of(requireNonNull(saved.get(value))), Program.INDEX).get(0);
          });
    }
  }
}
