package dev.upsweep.internal.nd;

import dev.upsweep.Op;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction;
import dev.upsweep.internal.nd.Lines.Place;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import java.util.List;

/**
 * The contract's combining trees over many lines at once, as views that combine whole rows, so that
 * neighbouring threads read neighbouring items.
 *
 * <p>A tree splits only at powers of two. So {@code R} of a line is {@code R} of the totals of its
 * aligned groups of rows.
 */
final class LineTrees {
  /** The totals of so many rows add an eighth to a reduction's memory traffic. */
  private static final int REDUCED_ROWS = 16;

  private final Composition steps;
  private final ElementType type;
  private final UserFunction operator;

  /** For operands of a type, which the operator is known to take. */
  LineTrees(Composition steps, ElementType type, Op<?> op) {
    this.steps = steps;
    this.type = type;
    BuiltIn builtIn = BuiltIn.of(op);
    operator = UserFunction.of(builtIn == null ? op : builtIn.opFor(type), type, type);
  }

  Node combined(Node left, Node right) {
    return Node.apply(operator, List.of(left, right)).converted(type);
  }

  /** A view of {@code R} of each line. They must not be empty. */
  Node reduced(Lines lines) {
    Lines level = lines;
    int rows = Integer.getInteger("seg.rows", REDUCED_ROWS);
    while (level.length() > rows) {
      long groups = (level.length() - 1) / rows + 1;
      level = level.with(steps.evaluated(totals(level, groups, rows)), groups);
    }
    return totals(level, 1, (int) level.length());
  }

  /** {@code R} of each of the first groups of so many rows. Only the last group may lack some. */
  private Node totals(Lines lines, long groups, int rows) {
    Node firsts = lines.firsts(groups, rows);
    long whole = lines.length() / rows;
    if (groups <= whole) {
      return tree(lines, rows).at(firsts);
    }
    Node isWhole = lines.places(groups).map((Place place) -> place.row() < whole);
    Node unused = Node.zeros(type, firsts.extent());
    Node rest =
        tree(lines, (int) (lines.length() % rows))
            .at(firsts, isWhole.map((Boolean is) -> !is), unused);
    return tree(lines, rows).at(firsts, isWhole, rest);
  }

  /** For each item, {@code R} of so many rows from it on. Each row is a load at a fixed offset. */
  private Node tree(Lines lines, int rows) {
    return tree(lines, 0, rows, Extent.of(lines.size() - (rows - 1) * lines.inner()));
  }

  private Node tree(Lines lines, int from, int rows, Extent extent) {
    if (rows == 1) {
      return lines.items().reindexed(from * lines.inner(), 1, extent);
    }
    int left = Integer.highestOneBit(rows - 1);
    return combined(tree(lines, from, left, extent), tree(lines, from + left, rows - left, extent));
  }
}
