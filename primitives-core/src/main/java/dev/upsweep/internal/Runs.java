package dev.upsweep.internal;

import dev.upsweep.Groups;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Pairs;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls about runs of equal neighbours. */
public final class Runs {
  private Runs() {}

  public static <T> MutableVec<T> unique(StreamPolicy policy, Node xs) {
    return Selections.select(policy, List.of(xs, Comparisons.heads(xs)));
  }

  public static <K, V> Pairs<K, V> uniqueByKey(StreamPolicy policy, List<Node> pairs) {
    return reduce(policy, pairs, ones(pairs.get(0)), Ops.sum(), null);
  }

  public static <T> PairsResult<T, Long> lengths(StreamPolicy policy, Node xs) {
    return reduce(policy, List.of(xs), ones(xs), Ops.sum(), Node.I64);
  }

  public static <K, V> Pairs<K, V> totals(StreamPolicy policy, List<Node> pairs, Op<V> op) {
    Node values = Operators.operands(pairs.get(1), op);
    return reduce(policy, List.of(pairs.get(0)), values, op, values.type());
  }

  public static <K, V> Pairs<K, V> grouped(StreamPolicy policy, List<Node> pairs, Op<V> op) {
    Operators.check(op, Operators.operands(pairs.get(1), op).type());
    try (Composition steps = new Composition(policy)) {
      Pairs<K, V> sorted = Sorts.pairs(policy, pairs, Ordering.ASCENDING);
      return totals(
          policy, List.of(steps.temporary(sorted.keys()), steps.temporary(sorted.values())), op);
    }
  }

  public static <K> Groups<K> group(StreamPolicy policy, Node keys) {
    try (Composition steps = new Composition(policy)) {
      Pairs<K, Long> sorted =
          Sorts.pairs(policy, List.of(keys, Node.indices(keys.extent())), Ordering.ASCENDING);
      Node permutation = steps.temporary(sorted.values());
      PairsResult<K, Long> runs = lengths(policy, steps.temporary(sorted.keys()));
      Node distinct = steps.temporary(runs.keys());
      Node counts = steps.temporary(runs.values());
      Node starts = steps.temporary(Scans.scan(policy, counts, 0L, Ops.sum()));
      return new GroupsResult<>(
          new PairsResult<K, Long>(steps.keep(distinct), steps.keep(counts)),
          steps.keep(permutation),
          starts);
    }
  }

  /** In the narrowest type that can count them all, since a scan of that is the fastest. */
  private static Node ones(Node xs) {
    Storage type = xs.extent().bound() <= Integer.MAX_VALUE ? Storage.I32 : Storage.I64;
    return Node.constant(ElementType.of(type), new long[] {1}, xs.extent());
  }

  /**
   * Gives two vectors: each run's first item of each of {@code firsts}, and then its total, unless
   * that has no type. The runs are those of the first vector.
   */
  private static <K, V> PairsResult<K, V> reduce(
      StreamPolicy policy, List<Node> firsts, Node values, Op<?> op, @Nullable ElementType totals) {
    Node heads = Comparisons.heads(firsts.get(0));
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, values.type());
      Call.Span span = call.span(heads.extent());
      Program items = call.read(span, List.of(values, heads));
      Program keys = call.read(span, firsts);
      Node count = call.create(Node.I64, Call.Span.of(1));
      Call.Span runs = new Call.Span(span.bound(), count.memory().handle());
      Node first = Selections.room(policy, call, firsts.get(0).type(), runs, heads);
      Node second =
          Selections.room(
              policy, call, totals != null ? totals : firsts.get(1).type(), runs, heads);
      Job job =
          call.submit(
              new Command.ReduceRuns(
                  items,
                  keys,
                  span.length(),
                  operator,
                  Call.columns(totals != null ? List.of(first) : List.of(first, second)),
                  totals != null ? Call.columns(second) : List.of(),
                  Math.min(first.extent().bound(), second.extent().bound()),
                  Call.columns(count).get(0)));
      count.memory().handle().allocation().mirror(job);
      return new PairsResult<>(policy.publish(call.keep(first)), policy.publish(call.keep(second)));
    }
  }
}
