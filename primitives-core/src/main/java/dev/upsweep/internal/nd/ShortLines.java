package dev.upsweep.internal.nd;

import dev.upsweep.Op;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The totals of lines of a few rows, as a view that combines whole rows by the contract's tree. */
record ShortLines(Lines lines, UserFunction operator) {
  static final int MAX_ROWS = 8;

  /** For lines that are not empty, of a type that the operator is known to take. */
  static Node totals(Lines lines, @Nullable Node init, Op<?> op) {
    ElementType type = lines.items().type();
    BuiltIn builtIn = BuiltIn.of(op);
    ShortLines rows =
        new ShortLines(
            lines, UserFunction.of(builtIn == null ? op : builtIn.opFor(type), type, type));
    Node fromEach = rows.tree(0, (int) lines.length());
    Node totals =
        fromEach.extent().bound() == lines.count() ? fromEach : fromEach.at(lines.firsts());
    return init == null ? totals : rows.combined(init.broadcast(totals.extent()), totals);
  }

  /** For each item that could start a line, {@code R} of some rows. Each is at a fixed offset. */
  private Node tree(int from, int rows) {
    if (rows == 1) {
      Extent starts = Extent.of(lines.size() - (lines.length() - 1) * lines.inner());
      return lines.items().reindexed(from * lines.inner(), 1, starts);
    }
    int left = Integer.highestOneBit(rows - 1);
    return combined(tree(from, left), tree(from + left, rows - left));
  }

  private Node combined(Node left, Node right) {
    return Node.apply(operator, List.of(left, right)).converted(lines.items().type());
  }
}
