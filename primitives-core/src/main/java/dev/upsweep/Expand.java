package dev.upsweep;

import dev.upsweep.internal.Expansions;
import dev.upsweep.internal.StreamPolicy;
import dev.upsweep.internal.View;

/** Goes from segments to their items, as a graph's frontier goes to its edges. */
public final class Expand {
  private Expand() {}

  /** For each item, the number of its segment. Only the length of {@code xs} is used. */
  public static MutableVec<Long> segmentNumbers(Policy p, Vec<?> xs, Segments segments) {
    return Expansions.segmentNumbers(
        StreamPolicy.untaped(p), View.node(xs, "xs"), Segments.of(segments));
  }

  /**
   * Makes {@code counts[s]} items for each {@code s}: the keys are {@code s}, and the values count
   * from 0 within it. It waits for the total.
   */
  public static Pairs<Long, Long> counts(Policy p, Vec<? extends Number> counts) {
    return Expansions.counts(StreamPolicy.untaped(p), View.node(counts, "counts"));
  }
}
