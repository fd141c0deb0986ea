package dev.upsweep.cpu.loop;

import org.jspecify.annotations.Nullable;

/** A generated loop around one function. It holds no state. */
public abstract class Loop {
  /** What the loop does, where ⊕ is the function and x is the columns. */
  public enum Shape {
    /** Below {@code to}, the later columns get the function of the earlier ones. */
    MAP,
    /** The same where the last column is true, and zeros elsewhere. */
    GUARDED_MAP,
    /**
     * From {@code from} and below {@code to}, the later columns get the function of i plus item 0
     * of the first. Its item 1 is those indices' {@linkplain Shortcuts row}, and i plus item 2 is
     * the place in that row.
     */
    TABULATE,
    /**
     * x[i] = x[i - distance] ⊕ x[i], for {@code to} items, two distances apart, from {@code from}.
     */
    PAIRS,
    /** The same, except where the last column is true, which spreads like an operand. */
    RESTARTING_PAIRS,
    /**
     * {@link #PAIRS} at the distances 1, 2 and 4, as an upsweep has them, in each eight items after
     * 8k, for k from {@code from} and below {@code to}.
     */
    EIGHTS_UP,
    /** The same, as a downsweep has them. */
    EIGHTS_DOWN,
    /** x[to] = x[from] ⊕ ... ⊕ x[to], from the left. */
    FOLD,
    /** The same, for every item up to {@code to}. */
    RUNNING_FOLD,
    /** The same, but afresh wherever the last column is true, which spreads like an operand. */
    RESTARTING_FOLD,
    /**
     * For each k from {@code from} and below {@code to}, leaves R of x's items from the next
     * column's item k up to its item k + 1 in the first of them. Unless {@code distance} is 0, item
     * k of the last columns becomes itself ⊕ that.
     */
    SEGMENTS,
    /**
     * In each chunk of {@code distance} items below {@code to}, each item becomes the total from
     * there to the chunk's end, from the right.
     */
    SUFFIXES,
    /**
     * Each i below {@code to} of the later columns gets s ⊕ x[k] ⊕ ... ⊕ x[i + from - 1], from the
     * left, where k starts i's chunk of {@code distance} items, and s is what they held at k.
     */
    SEEDED_PREFIXES,
    /**
     * Folds the first column's items, from {@code from} and below {@code to}, onto item 0 of the
     * second, by a fixed operation. The third gets each total so far, {@code distance} further on.
     */
    ARRAY_SCAN,
    /** The same, but each total is that of the items before. */
    ARRAY_EXCLUSIVE_SCAN,
    /** Each of those items of the first column becomes item 0 of the second ⊕ itself. */
    ARRAY_OFFSET,
    /**
     * From {@code from} and below {@code to}, the function of i and the earlier columns' items
     * gives words and a flag. Where that is true, they go to the later columns, from {@code
     * distance} on. Returns where they end.
     */
    PACK,
    /** The same, with a jump past each item that is not kept. */
    SPARSE_PACK,
    /**
     * Takes items as {@link #PACK} does, with no flag. Up to three totals, which together cover
     * them, go to the later columns from {@code distance} on. Returns where they end.
     */
    TOTAL,
    /** Returns the function of x[from] and x[to]. */
    COMPARE
  }

  /** {@code captures} is a function's {@link Environment}, or some {@link Steps}. */
  public abstract int run(
      Words[] columns, int from, int to, int distance, @Nullable Object captures);
}
