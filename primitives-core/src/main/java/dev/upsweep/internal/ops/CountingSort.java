package dev.upsweep.internal.ops;

import dev.upsweep.Ops;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;

/** Sorts words of few bits that carry nothing: it counts each, and writes it so many times. */
final class CountingSort {
  private static final int MOST_BITS = 16;

  /** A radix sort of fewer items takes less time than counting's steps take to plan. */
  private static final long LEAST_ITEMS = 1 << 23;

  private CountingSort() {}

  static boolean suits(int bits, Extent items) {
    return bits <= MOST_BITS && items.bound() >= LEAST_ITEMS;
  }

  /** A view of unsigned words of so many bits, in order. */
  static Node sorted(Composition steps, Node words, int bits, boolean descending) {
    int flip = descending ? (1 << bits) - 1 : 0;
    Extent bins = Extent.of(1L << bits);
    Node numbers = words.converted(ElementType.of(Storage.I32)).map((Integer word) -> word ^ flip);
    Node counts = steps.one(new Histograms.Counting(bins).on(numbers));
    Node starts = steps.one(PrefixScan.of(counts, 0L, Ops.sum()));
    return Boundaries.ofStarts(starts, words.extent())
        .numbersByStretches(steps, words.extent())
        .map((Long bin) -> bin ^ flip);
  }
}
