package dev.upsweep.cpu.loop;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Runs a {@link Program} for one thread, a tile at a time. Each step that needs only the index,
 * such as a load, is one tight loop, and the others are fused into one more. If they are too long
 * for that, or the items too few, each has a loop of its own, which serves in any program.
 */
public final class Items {
  private static final int COSTLY_INSTRUCTIONS = 100;

  private final Program program;
  private final boolean isAlone;
  private final Words[] values;
  private final IntConsumer[] steps;
  private final long[] indices;
  private final Tile outputs;
  private boolean needsIndices;
  private boolean consecutive;
  private long first;

  public Items(Program program, int capacity) {
    this(program, capacity, /* isAlone= */ false);
  }

  /** It {@code isAlone} if no other thread updates what an action does. */
  public Items(Program given, int capacity, boolean isAlone) {
    this.isAlone = isAlone;
    Program whole = capacity < Tile.SIZE ? given : UnreadLoads.dropped(given);
    Fusion fusion = capacity < Tile.SIZE ? null : Fusion.of(whole);
    program = fusion == null ? whole : fusion.sources();
    values = allocate(program, capacity);
    indices = values[Program.INDEX].longs;
    needsIndices = program.outputs().contains(Program.INDEX);
    steps = new IntConsumer[program.steps().size() + (fusion == null ? 0 : 1)];
    for (int i = 0; i < program.steps().size(); i++) {
      steps[i] = step(program.steps().get(i));
    }
    if (fusion != null) {
      for (int value : fusion.rest().outputs()) {
        values[value] = new Words(whole.types().get(value), capacity);
      }
      steps[steps.length - 1] = fused(fusion.rest(), fusion.inputs());
    }
    outputs = new Tile(wordsOf(whole.outputs()));
  }

  private IntConsumer fused(Program part, List<Integer> inputs) {
    Steps bound = new Steps(part, /* written= */ false, isAlone);
    return Loops.fused(bound, inputs, wordsOf(inputs), wordsOf(part.outputs()));
  }

  /** How many items are worth a thread. */
  public static int grain(Program program) {
    if (Weights.loops(program)) {
      return Tile.SIZE;
    }
    return Workers.GRAIN / (Weights.instructions(program) > COSTLY_INSTRUCTIONS ? 8 : 1);
  }

  /** The same for items that need nothing of each other. Even a few that loop are shared out. */
  public static long grain(Program program, long count, int threads) {
    return Weights.loops(program)
        ? Math.max(1, Math.min(Tile.SIZE, count / threads / 8))
        : grain(program);
  }

  /** Consecutive items, which last until the next call and must not be changed. */
  public Tile range(long from, int count) {
    consecutive = true;
    first = from;
    int wanted = needsIndices ? count : Math.min(count, 1);
    for (int i = 0; i < wanted; i++) {
      indices[i] = from + i;
    }
    return run(count);
  }

  /** The one tile that {@link #range} and {@link #at} fill. */
  public Tile outputs() {
    return outputs;
  }

  /** The items at any indices. */
  public Tile at(long[] wanted, int count) {
    consecutive = false;
    System.arraycopy(wanted, 0, indices, 0, count);
    return run(count);
  }

  /** Copies any number of consecutive items to a tile. */
  public void copy(long from, int count, Tile target, int at) {
    for (int done = 0; done < count; done += indices.length) {
      int part = Math.min(indices.length, count - done);
      range(from + done, part).copy(0, target, at + done, part);
    }
  }

  private Tile run(int count) {
    for (IntConsumer step : steps) {
      step.accept(count);
    }
    return outputs;
  }

  /** Gives each value its words, which pass to another value after their last use. */
  private static Words[] allocate(Program program, int capacity) {
    List<Step> steps = program.steps();
    int[] lastUse = new int[program.types().size()];
    for (int i = 0; i < steps.size(); i++) {
      for (int value : inputs(steps.get(i))) {
        lastUse[value] = i;
      }
    }
    program.outputs().forEach(value -> lastUse[value] = -1);
    lastUse[Program.INDEX] = -1;
    Words[] values = new Words[lastUse.length];
    values[Program.INDEX] = new Words(Storage.I64, capacity);
    Deque<Words> narrow = new ArrayDeque<>();
    Deque<Words> wide = new ArrayDeque<>();
    for (int i = 0; i < steps.size(); i++) {
      for (int value : steps.get(i).results()) {
        Storage type = program.types().get(value);
        Words free = (Words.isWide(type) ? wide : narrow).poll();
        values[value] = free != null ? free : new Words(type, capacity);
      }
      for (int value : inputs(steps.get(i))) {
        if (lastUse[value] == i) {
          lastUse[value] = -1;
          (values[value].isWide ? wide : narrow).push(values[value]);
        }
      }
    }
    return values;
  }

  static List<Integer> inputs(Step step) {
    List<Integer> inputs = new ArrayList<>(step.operands());
    if (step.isGuarded()) {
      inputs.add(step.guard());
    }
    return inputs;
  }

  private Words[] wordsOf(List<Integer> numbers) {
    Words[] words = new Words[numbers.size()];
    Arrays.setAll(words, i -> values[numbers.get(i)]);
    return words;
  }

  private IntConsumer step(Step step) {
    Words[] in = wordsOf(step.operands());
    Words[] out = wordsOf(step.results());
    Words guard = step.isGuarded() ? values[step.guard()] : null;
    boolean atIndex = step.operands().contains(Program.INDEX);
    if (step.action() instanceof Step.Load load) {
      Column column = load.column();
      boolean inStep =
          atIndex && guard == null && (Words.isCopied(column) || indices.length < Tile.SIZE);
      needsIndices |= atIndex && !inStep;
      // Few loads that are in step are ever gathered.
      IntConsumer[] gather = new IntConsumer[1];
      return count -> {
        if (inStep && consecutive) {
          out[0].load(column, first, count);
          return;
        } else if (gather[0] == null) {
          gather[0] =
              fused(new Program(program.types(), List.of(step), step.results()), inputs(step));
        }
        gather[0].accept(count);
      };
    }
    List<Storage> from = program.typesOf(step.operands());
    List<Storage> to = program.typesOf(step.results());
    if (step.action() instanceof Step.Call call) {
      Environment function = new Environment(call.function(), isAlone);
      IntConsumer anywhere = Loops.map(function, from, to, in, out, guard);
      if (atIndex && in.length == 1 && guard == null) {
        IntConsumer inOrder = Loops.tabulate(function, to, in[0], out);
        return count -> (consecutive ? inOrder : anywhere).accept(count);
      }
      needsIndices |= atIndex;
      return anywhere;
    }
    needsIndices |= atIndex;
    IntConsumer plain = harmless(step.action(), from, to.get(0), in, out[0]);
    return guard == null ? plain : plain.andThen(count -> clear(out[0], guard.ints, count));
  }

  /** A step that can run where its guard is false. */
  private static IntConsumer harmless(
      Step.Action action, List<Storage> from, Storage to, Words[] in, Words out) {
    if (action instanceof Step.Constant constant) {
      return count -> out.fill(count, constant.bits());
    } else if (action instanceof Step.Affine affine) {
      return count -> {
        for (int i = 0; i < count; i++) {
          out.longs[i] = in[0].longs[i] * affine.step() + in[1].longs[i];
        }
      };
    }
    return switch ((Step.Basic) action) {
      case CONVERT -> Loops.convert(from.get(0), to, in[0], out);
      case REINTERPRET -> count -> in[0].copy(0, out, 0, count);
      case CHOOSE ->
          count -> {
            for (int i = 0; i < count; i++) {
              out.set(i, in[in[0].ints[i] != 0 ? 1 : 2].get(i));
            }
          };
      case PREDECESSOR ->
          count -> {
            for (int i = 0; i < count; i++) {
              out.longs[i] = Math.max(in[0].longs[i] - 1, 0);
            }
          };
      case IS_FIRST ->
          count -> {
            for (int i = 0; i < count; i++) {
              out.ints[i] = in[0].longs[i] == 0 ? 1 : 0;
            }
          };
    };
  }

  private static void clear(Words words, int[] guard, int count) {
    for (int i = 0; i < count; i++) {
      words.set(i, guard[i] != 0 ? words.get(i) : 0);
    }
  }
}
