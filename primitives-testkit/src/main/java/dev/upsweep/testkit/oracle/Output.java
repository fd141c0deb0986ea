package dev.upsweep.testkit.oracle;

import dev.upsweep.Vec;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Step;
import dev.upsweep.spi.host.Evaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One column of what a command writes.
 *
 * @param count the items that are promised
 * @param room the items that it may write
 * @param computed whether its NaNs may be any NaN
 * @param array the Java array that an action sees in its place, if any
 */
record Output(
    String name, Column column, long count, long room, boolean computed, @Nullable Object array) {
  /** The outputs of a command that has succeeded, and left this memory. */
  static List<Output> of(Command command, Snapshot memory) {
    Provenance provenance = new Provenance();
    List<Output> all = new ArrayList<>();
    if (command instanceof Command.Transform c) {
      addResult(all, c.out(), c.length(), memory, provenance.computed(c.items())::get);
      for (Step step : c.items().steps()) {
        if (step.action() instanceof Step.Call call && call.function().result() == null) {
          addCaptured(all, call.function(), memory, provenance.computes(call.function()));
        }
      }
    } else if (command instanceof Command.Reduce c) {
      add(all, "the result", c.out(), 1, 1, leaf -> true);
    } else if (command instanceof Command.Scan c) {
      addResult(all, c.out(), c.length(), memory, leaf -> true);
    } else if (command instanceof Command.Select c) {
      long count = memory.count(new Length(c.capacity(), c.selected()));
      add(all, "the result", c.out(), count, c.capacity(), provenance.computed(c.items())::get);
      add(all, "the number selected", List.of(c.selected()), 1, 1, leaf -> false);
    } else if (command instanceof Command.Partition c) {
      addResult(all, c.out(), c.length(), memory, provenance.computed(c.items())::get);
      add(all, "the number selected", List.of(c.selected()), 1, 1, leaf -> false);
    } else if (command instanceof Command.Sort c) {
      add(all, "the keys", c.keysOut(), c.count(), c.count(), provenance.computed(c.keys())::get);
      if (c.values() != null) {
        add(
            all,
            "the values",
            c.valuesOut(),
            c.count(),
            c.count(),
            provenance.computed(c.values())::get);
      }
    } else if (command instanceof Command.SegmentedReduce c) {
      addResult(all, c.out(), c.segments().segments(), memory, leaf -> true);
    } else if (command instanceof Command.SegmentedScan c) {
      addResult(all, c.out(), c.length(), memory, leaf -> true);
    } else if (command instanceof Command.ReduceRuns c) {
      Length runs = new Length(c.capacity(), c.runs());
      List<Boolean> computed = provenance.computed(c.keys());
      add(all, "the keys", c.keysOut(), memory.count(runs), runs.bound(), computed::get);
      addResult(all, c.out(), runs, memory, leaf -> true);
      add(all, "the number of runs", List.of(c.runs()), 1, 1, leaf -> false);
    } else if (command instanceof Command.ThreeWay c) {
      addResult(all, c.out(), c.length(), memory, provenance.computed(c.items())::get);
      add(all, "the ends of the parts", List.of(c.firstEnd(), c.secondEnd()), 1, 1, leaf -> false);
    } else if (command instanceof Command.MergeSort c) {
      addResult(all, c.out(), c.length(), memory, last(provenance.computed(c.items()), c.out()));
    } else if (command instanceof Command.Merge c) {
      long count = Math.min(memory.count(c.aLength()) + memory.count(c.bLength()), c.capacity());
      if (c.selected() != null) {
        count = memory.count(new Length(c.capacity(), c.selected()));
        add(all, "the number selected", List.of(c.selected()), 1, 1, leaf -> false);
      }
      IntPredicate computed =
          last(provenance.computed(c.a()), c.out()).or(last(provenance.computed(c.b()), c.out()));
      add(all, "the result", c.out(), count, c.capacity(), computed);
    } else if (command instanceof Command.Histogram c) {
      addResult(all, List.of(c.out()), c.bins(), memory, leaf -> false);
    } else if (command instanceof Command.Shuffle c) {
      addResult(all, c.out(), c.length(), memory, provenance.computed(c.items())::get);
    } else if (command instanceof Command.Ballot c) {
      LongUnaryOperator warps = items -> -Math.floorDiv(-items, c.width());
      long count = warps.applyAsLong(memory.count(c.length()));
      add(
          all,
          "the result",
          List.of(c.out()),
          count,
          warps.applyAsLong(c.length().bound()),
          leaf -> false);
    } else if (command instanceof Command.Search c) {
      addResult(all, List.of(c.out()), c.length(), memory, leaf -> false);
    } else if (command instanceof Command.Copy c) {
      add(all, "the copy", c.out(), c.count(), c.count(), leaf -> false);
    } else if (command instanceof Command.Zero c) {
      add(all, "the new memory", c.out(), c.count(), c.count(), leaf -> false);
    }
    return all;
  }

  /** For an output that gets only the last of an item's leaves. */
  private static IntPredicate last(List<Boolean> computed, List<Column> out) {
    return leaf -> computed.get(computed.size() - out.size() + leaf);
  }

  /** A result with an item for each of the command's rows. */
  private static void addResult(
      List<Output> all, List<Column> columns, Length rows, Snapshot memory, IntPredicate computed) {
    add(all, "the result", columns, memory.count(rows), rows.bound(), computed);
  }

  private static void add(
      List<Output> all,
      String name,
      List<Column> columns,
      long count,
      long room,
      IntPredicate computed) {
    for (int leaf = 0; leaf < columns.size(); leaf++) {
      all.add(
          new Output(
              name(name, columns, leaf),
              columns.get(leaf),
              count,
              room,
              computed.test(leaf),
              null));
    }
  }

  private static void addCaptured(
      List<Output> all, BoundFunction action, Snapshot memory, boolean computed) {
    for (BoundFunction.Captured captured : action.captured()) {
      Object array = captured.owner() instanceof Vec ? null : captured.owner();
      String name = array == null ? "a captured vector" : "a captured array";
      for (int leaf = 0; leaf < captured.columns().size(); leaf++) {
        long size = new Evaluator(memory.of(captured.size())).item(0)[0];
        all.add(
            new Output(
                name(name, captured.columns(), leaf),
                captured.columns().get(leaf),
                size,
                size,
                computed,
                array));
      }
    }
  }

  private static String name(String name, List<Column> columns, int leaf) {
    return columns.size() == 1 ? name : "column %d of %s".formatted(leaf, name);
  }

  Output withAnyNans() {
    return new Output(name, column, count, room, /* computed= */ true, array);
  }

  long element(long item) {
    return column.offset() + item * column.stride();
  }
}
