package dev.upsweep.spi;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work for a backend. Core has checked it, and has moved its memory to the backend.
 *
 * <p>An output overlaps an input only as the very same column, read at the item's own index.
 * Reductions and scans {@linkplain Storage#convert convert} to their outputs' types; the rest store
 * bits as they are. Constants are stored bits, one a leaf.
 */
public sealed interface Command {
  <R> R accept(Visitor<R> visitor);

  /** A method for each command, so that code which lacks one does not compile. */
  interface Visitor<R> {
    R visit(Control command);

    R visit(Zero command);

    R visit(Copy command);

    R visit(Transform command);

    R visit(Reduce command);

    R visit(SegmentedReduce command);

    R visit(Scan command);

    R visit(SegmentedScan command);

    R visit(LineFold command);

    R visit(ReduceRuns command);

    R visit(Windows command);

    R visit(Select command);

    R visit(Partition command);

    R visit(ThreeWay command);

    R visit(Sort command);

    R visit(MergeSort command);

    R visit(Rank command);

    R visit(Merge command);

    R visit(Histogram command);

    R visit(Shuffle command);

    R visit(Ballot command);

    R visit(Search command);
  }

  /** A command that has no items, and that a stream carries out itself. */
  sealed interface Control extends Command {
    @Override
    default <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Does nothing but mark a point of the stream, and if {@code timed} its time. */
  record Mark(boolean timed) implements Control {}

  /** Clears {@code count} consecutive items. */
  record Zero(List<Column> out, long count) implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Copies consecutive items that do not overlap. One side may be host memory. */
  record Copy(List<Column> in, List<Column> out, long count) implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Evaluates each item. With no outputs, it does so for the program's effects. */
  record Transform(Program items, Length length, List<Column> out) implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Reduces to one item, which is also the marker's {@linkplain Marker#result result}.
   *
   * @param combinesInit otherwise {@code init} is only the result of an empty input
   */
  record Reduce(
      Program items,
      Length length,
      Operator op,
      List<Long> init,
      boolean combinesInit,
      List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** For each segment, its item of {@code inits} combined with the reduction of its items. */
  record SegmentedReduce(
      Program items, Length length, Offsets segments, Operator op, Program inits, List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** An exclusive scan from item 0 of {@code init}, or without one an inclusive scan. */
  record Scan(Program items, Length length, Operator op, @Nullable Program init, List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A scan that restarts at each item whose last leaf, a flag that is no operand, is true. Item 0
   * starts a segment whatever its flag.
   *
   * @param period if not 0, the flag is true at just the multiples of this
   */
  record SegmentedScan(
      Program items,
      Length length,
      long period,
      Operator op,
      @Nullable Program init,
      List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A {@link Scan} of each line of a row-major array that has some items, or else each line's
   * reduction after item 0 of {@code init}. A line is one column of one plane. The output overlaps
   * no input.
   */
  record LineFold(
      Program items,
      long planes,
      long rows,
      long columns,
      boolean scans,
      Operator op,
      @Nullable Program init,
      List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    public long lines() {
      return planes * columns;
    }

    public long count() {
      return lines() * rows;
    }

    /** The command that does the same for one line. */
    public Command ofLine(long line) {
      long first = line / columns * rows * columns + line % columns;
      Program.Builder program = new Program.Builder();
      int start = program.add(new Step.Constant(first), List.of(), Step.ALWAYS, Storage.I64);
      int index =
          program.add(
              new Step.Affine(columns), List.of(Program.INDEX, start), Step.ALWAYS, Storage.I64);
      Program its = program.build(program.inline(items, index));
      Length length = new Length(rows, null);
      if (scans) {
        return new Scan(its, length, op, init, outFrom(first));
      } else if (init == null) {
        List<Long> unused = Collections.nCopies(op.type().leaves().size(), 0L);
        return new Reduce(its, length, op, unused, /* combinesInit= */ false, outFrom(line));
      }
      Offsets whole = new Offsets(null, rows, new Length(1, null), rows);
      return new SegmentedReduce(its, length, whole, op, init, outFrom(line));
    }

    private List<Column> outFrom(long first) {
      return out.stream()
          .map(
              c ->
                  new Column(
                      c.type(), c.place(), c.start() + first * c.stride(), columns * c.stride()))
          .toList();
    }
  }

  /**
   * For each run that a flag starts, the last value of its inclusive {@link SegmentedScan}, and the
   * key at its first index. Item 0 starts a run whatever its flag. A key of one leaf may be
   * computed at any index.
   *
   * @param out is empty if only the keys are wanted
   * @param capacity the runs that there is room for; any more are dropped
   * @param runs gets their number, as does the marker's result
   */
  record ReduceRuns(
      Program items,
      Program keys,
      Length length,
      Operator op,
      List<Column> keysOut,
      List<Column> out,
      long capacity,
      Column runs)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Reduces every {@code width} neighbours, in the parts that {@link WindowShape} names. The output
   * overlaps no input, and has the operator's type.
   *
   * @param width at least 2
   */
  record Windows(Program items, Length length, long width, Operator op, List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Stores the items whose last leaf, a flag that is not stored, is true.
   *
   * @param capacity the items that {@code out} has room for; any more are dropped
   * @param selected gets their number, as does the marker's result
   */
  record Select(Program items, Length length, List<Column> out, long capacity, Column selected)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** As a {@link Select}, but the other items are stored too, in order, behind the chosen ones. */
  record Partition(Program items, Length length, List<Column> out, Column selected)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A {@link Partition} by two flags: first the items that have the first, then the others that
   * have the second, and then the rest.
   */
  record ThreeWay(Program items, Length length, List<Column> out, Column firstEnd, Column secondEnd)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A stable sort. {@code keysOut} is empty if only the values are wanted. */
  record Sort(
      Program keys,
      @Nullable Program values,
      long count,
      boolean descending,
      List<Column> keysOut,
      List<Column> valuesOut)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A stable sort by comparisons, of each segment if there are any.
   *
   * @param disorder a function of a long that throws unless it is 0. A backend calls it rather than
   *     lose an item to an inconsistent order.
   * @param out gets each item's last leaves, as many as it has columns
   */
  record MergeSort(
      Program items,
      Length length,
      @Nullable Offsets segments,
      KeyOrder order,
      BoundFunction disorder,
      List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * For each window, the indices of the keys that a stable sort of its segment would put at some
   * consecutive ranks. A rank past the segment's end gives zeros. Only a GPU is given this.
   *
   * @param keys fewer than 2^31, of at most 8 bytes
   * @param each the windows of a segment, at most {@link #MOST_WINDOWS}
   * @param firsts each window's first rank, an I64 that counts from the vector's start; null if it
   *     is the segment's first
   * @param places which of the results are each window's, at most {@link #WIDEST}
   * @param keysOut gets the keys too, unless it is empty, as it is for all but one leaf of 4 or 8
   *     bytes
   */
  record Rank(
      Program keys,
      Length length,
      Offsets segments,
      boolean descending,
      int each,
      @Nullable Column firsts,
      Offsets places,
      Length results,
      List<Column> keysOut,
      Column indices)
      implements Command {
    public static final int MOST_WINDOWS = 8;
    public static final int WIDEST = 2048;

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Merges two sorted inputs of one type. It stores only their items, even if they are not sorted.
   *
   * @param capacity the items that {@code out} has room for, which is as a merge sort's
   * @param selected gets the length of a set operation, as does the marker's result
   */
  record Merge(
      Program a,
      Length aLength,
      Program b,
      Length bLength,
      KeyOrder order,
      Kind kind,
      List<Column> out,
      long capacity,
      @Nullable Column selected)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    /** What is kept. In all but a plain merge, equal items pair off, and a's stands for a pair. */
    public enum Kind {
      ALL(true, true, true),
      UNION(true, true, true),
      INTERSECTION(false, false, true),
      DIFFERENCE(true, false, false),
      SYMMETRIC_DIFFERENCE(true, true, false);

      public final boolean keepsA;
      public final boolean keepsB;
      public final boolean keepsPairs;

      Kind(boolean keepsA, boolean keepsB, boolean keepsPairs) {
        this.keepsA = keepsA;
        this.keepsB = keepsB;
        this.keepsPairs = keepsPairs;
      }
    }
  }

  /**
   * Counts the samples in each bin.
   *
   * @param edges one more than the bins, ascending and of the samples' type; null if each sample is
   *     its bin's number, an I32 that may be out of range
   */
  record Histogram(Program samples, Length length, @Nullable Program edges, Length bins, Column out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * In warps of {@code width} consecutive items, each takes the item of the lane that {@code lanes}
   * gives as an I32, or keeps its own if there is no such lane.
   */
  record Shuffle(Program items, Program lanes, Length length, int width, List<Column> out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * For each warp, an I64 with a bit for each true flag, converted to {@code out}'s type.
   *
   * @param unanimous makes it 1 if no flag is false, and otherwise 0
   */
  record Ballot(Program flags, Length length, int width, boolean unanimous, Column out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A lower or upper bound for each needle, which has the type of the sorted items. */
  record Search(
      Program sorted,
      Length sortedLength,
      Program needles,
      Length length,
      boolean descending,
      boolean upper,
      Column out)
      implements Command {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Lets other code queue work on some columns. */
  record Foreign(List<Column> columns, Work work) implements Control {
    /** Queues work on a {@code CUstream}, given each column's address. */
    @FunctionalInterface
    public interface Work {
      void queue(long[] addresses, long stream);
    }
  }

  /** Runs what {@link Backend#record} made. */
  record Replay(Backend.Recording recording) implements Control {}
}
