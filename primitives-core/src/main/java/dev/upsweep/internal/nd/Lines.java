package dev.upsweep.internal.nd;

import dev.upsweep.internal.expr.Divisor;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;

/**
 * Items as lines along one axis: a row-major array of {@code outer} by {@code length} by {@code
 * inner}, whose middle index is an item's row.
 */
public record Lines(Node items, long outer, long length, long inner) {
  /** Which line an item is in, and where in it. */
  public record Place(long outer, long row, long inner) {}

  public static Lines of(Node items, long[] shape, int axis) {
    long outer = 1;
    long inner = 1;
    for (int other = 0; other < shape.length; other++) {
      outer *= other < axis ? shape[other] : 1;
      inner *= other > axis ? shape[other] : 1;
    }
    return new Lines(items, outer, shape[axis], inner);
  }

  long count() {
    return outer * inner;
  }

  long size() {
    return count() * length;
  }

  /** As many lines, of other items. */
  Lines with(Node others, long otherLength) {
    return new Lines(others, outer, otherLength, inner);
  }

  /** The place of each item of as many lines of another length. */
  public Node places(long rows) {
    return places(Node.indices(Extent.of(count() * rows)), rows);
  }

  private Node places(Node indices, long rows) {
    Divisor across = Divisor.of(inner);
    Divisor down = Divisor.of(rows);
    return indices.map(
        (Long index) -> {
          long band = across.quotient(index);
          long plane = down.quotient(band);
          return new Place(plane, band - plane * down.value(), index - band * across.value());
        });
  }

  /** The rows of the items at some indices. */
  Node rows(Node indices) {
    return places(indices, length).map((Place place) -> place.row());
  }

  /** Where each line starts. */
  Node firsts() {
    long skipped = (length - 1) * inner;
    Divisor across = Divisor.of(inner);
    return Node.indices(Extent.of(count()))
        .map((Long line) -> line + across.quotient(line) * skipped);
  }

  /** For each place, where its line's item in a row is, or that in the nearest row there is. */
  public Node indices(Node places, Node rows) {
    long height = length;
    long width = inner;
    return places.zip(
        rows,
        (Place place, Long row) ->
            (place.outer() * height + Math.max(Math.min(row, height - 1), 0)) * width
                + place.inner());
  }
}
