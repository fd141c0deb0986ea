package dev.upsweep.internal.rank;

import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some runs of consecutive ranks in each segment, which a GPU finds in one {@link Command.Rank}.
 *
 * @param firsts each window's first rank, in memory; null for the best of each segment
 * @param places where each window's results start, and then their number, in memory; null if all
 *     windows but the last have the same {@code width}
 */
record RankWindows(
    Boundaries segments,
    int each,
    @Nullable Node firsts,
    long width,
    @Nullable Node places,
    Extent results) {
  /** So few all run at once. */
  private static final long FEW = 1 << 10;

  static boolean areOffered(Composition steps, Node items, long width) {
    long size = items.extent().bound();
    return !steps.device().isHost()
        && size > 0
        && size <= Integer.MAX_VALUE
        && width > 0
        && Math.min(width, size) <= Command.Rank.WIDEST;
  }

  static boolean suit(Node keys, Ordering order) {
    int bytes = 0;
    for (Storage leaf : keys.type().leaves()) {
      bytes += leaf.bytes();
    }
    return order.custom() == null && bytes <= Long.BYTES;
  }

  /** A window takes at least a warp, so a sort is the faster with too few items for each. */
  static boolean areFewEnough(long windows, Extent items, long leastEach) {
    return windows <= Math.max(FEW, items.bound() / leastEach);
  }

  /** A GPU makes a copy of any other keys. */
  static boolean readsInPlace(Node keys) {
    List<Storage> leaves = keys.type().leaves();
    return keys.isContiguous() && leaves.size() == 1 && leaves.get(0).bytes() >= Integer.BYTES;
  }

  /** One segment, whose period spares it offsets in memory. */
  static Boundaries whole(Extent items) {
    return new Boundaries(Extent.ONE, Boundaries.whole(items).given(), items.bound());
  }

  /** The first k ranks of each segment, or as many as it has. */
  static RankWindows best(Composition steps, Boundaries segments, Extent items, long k) {
    long period = segments.period();
    long width = Math.min(Math.min(k, items.bound()), period == 0 ? k : period);
    if (period != 0) {
      Extent results = items.map(n -> n / period * width + Math.min(n % period, width));
      return new RankWindows(segments, 1, null, width, null, results);
    }
    Node places =
        Segmentation.totals(steps, segments.lengths().map((Long n) -> Math.min(n, width)));
    Node total = steps.evaluated(Reorderings.reversed(places).within(Extent.ONE));
    long most = Math.min(items.bound(), segments.segments().bound() * width);
    return new RankWindows(segments, 1, null, width, places, new Extent(most, total));
  }

  /** Each of some ranks, and the next. */
  static RankWindows pairsFrom(Node ranks, int each, Boundaries segments) {
    return new RankWindows(segments, each, ranks, 2, null, ranks.extent().map(n -> 2 * n));
  }

  /**
   * Gives the items of a vector, which may be the keys, that have these ranks, and their indices.
   */
  Results of(Composition steps, Node keys, Ordering order, Node moved) {
    List<Node> found = viewOf(steps, keys, order, moved);
    return Results.of(steps.resident(found.get(0)), found.get(1));
  }

  /**
   * The same, but the items may be a view. That of a rank which its segment lacks is not to be
   * read.
   */
  List<Node> viewOf(Composition steps, Node keys, Ordering order, Node moved) {
    boolean givesKeys = moved == keys && readsInPlace(keys);
    List<Node> found = submit(steps, keys, order.descending(), givesKeys);
    return List.of(givesKeys ? found.get(1) : moved.at(found.get(0)), found.get(0));
  }

  private List<Node> submit(Composition steps, Node keys, boolean descending, boolean givesKeys) {
    CommandBuilder in = steps.command();
    Span span = in.span(keys.extent());
    Program program = in.read(span, keys);
    Offsets parts = segments.bind(in, in.span(segments.segments()), span);
    Column starts = firsts == null ? null : in.readInPlace(firsts);
    Offsets shares =
        new Offsets(
            places == null ? null : in.readInPlace(places),
            width,
            firsts == null ? parts.segments() : in.span(firsts.extent()).length(),
            width);
    Span all = in.span(results);
    Node indices = in.create(Node.I64, all);
    List<Node> made = givesKeys ? List.of(indices, in.create(keys.type(), all)) : List.of(indices);
    in.submit(
        new Command.Rank(
            program,
            span.length(),
            parts,
            descending,
            each,
            starts,
            shares,
            all.length(),
            Node.columns(made.subList(1, made.size())),
            Node.columns(indices).get(0)));
    return made;
  }
}
