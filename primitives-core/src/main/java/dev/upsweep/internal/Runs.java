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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls about runs of equal neighbours. */
public final class Runs {
  /** Wider pairs are faster if only the first of each run is read. */
  private static final int MOST_SELECTED_BYTES = 16;

  private Runs() {}

  public static <T> MutableVec<T> unique(StreamPolicy policy, Node xs) {
    return StreamedSelect.select(policy, List.of(xs, Comparisons.heads(xs)));
  }

  public static <K, V> Pairs<K, V> uniqueByKey(StreamPolicy policy, List<Node> pairs) {
    Node keys = pairs.get(0);
    Node values = pairs.get(1);
    // A selection reads every value, and a view might fail at one that is dropped.
    if (values.form() instanceof Node.Stored
        && keys.type().dtype().bytes() + values.type().dtype().bytes() <= MOST_SELECTED_BYTES) {
      return pairs(
          policy, Selections.selectEach(policy, List.of(keys, values, Comparisons.heads(keys))));
    }
    return pairs(policy, reduce(policy, pairs, ones(keys), Ops.sum(), null));
  }

  public static <T> Pairs<T, Long> lengths(StreamPolicy policy, Node xs) {
    return pairs(policy, reduce(policy, List.of(xs), ones(xs), Ops.sum(), Node.I64));
  }

  public static <K, V> Pairs<K, V> totals(StreamPolicy policy, List<Node> pairs, Op<V> op) {
    Node values = Operators.operands(pairs.get(1), op);
    return pairs(policy, reduce(policy, List.of(pairs.get(0)), values, op, values.type()));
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
      Node ordered = steps.temporary(sorted.keys());
      Node indices = Node.indices(ordered.extent()).converted(ordered.extent().indexType());
      List<Node> runs =
          reduce(policy, List.of(ordered, indices), ones(ordered), Ops.sum(), Node.I64);
      return new GroupsResult<>(
          pairs(policy, List.of(runs.get(0), runs.get(2))),
          steps.keep(permutation),
          steps.temporary(runs.get(1)));
    }
  }

  private static <K, V> PairsResult<K, V> pairs(StreamPolicy policy, List<Node> two) {
    return new PairsResult<>(policy.publish(two.get(0)), policy.publish(two.get(1)));
  }

  /** In the narrowest type that can count them all, since a scan of that is the fastest. */
  private static Node ones(Node xs) {
    Storage type = xs.extent().bound() <= Integer.MAX_VALUE ? Storage.I32 : Storage.I64;
    return Node.constant(ElementType.of(type), new long[] {1}, xs.extent());
  }

  /**
   * Gives, in memory that no scope owns yet, each run's first item of each of {@code firsts}, and
   * then its total, unless that has no type. The runs are those of the first vector.
   */
  private static List<Node> reduce(
      StreamPolicy policy, List<Node> firsts, Node values, Op<?> op, @Nullable ElementType totals) {
    Node changes = Comparisons.changes(firsts.get(0));
    try (Call call = new Call(policy)) {
      Operator operator = Operators.bind(call, op, values.type());
      Call.Span span = call.span(changes.extent());
      Program items = call.read(span, List.of(values, changes));
      Program keys = call.read(span, firsts);
      Node count = call.create(Node.I64, Call.Span.of(1));
      Call.Span runs = new Call.Span(span.bound(), count.memory().handle());
      Supplier<Node> heads = () -> Comparisons.orFirst(changes);
      List<Node> out = new ArrayList<>(firsts.size() + 1);
      for (Node first : firsts) {
        out.add(Selections.room(policy, call, first.type(), runs, heads));
      }
      if (totals != null) {
        out.add(Selections.room(policy, call, totals, runs, heads));
      }
      Job job =
          call.submit(
              new Command.ReduceRuns(
                  items,
                  keys,
                  span.length(),
                  operator,
                  Call.columns(out.subList(0, firsts.size())),
                  Call.columns(out.subList(firsts.size(), out.size())),
                  Selections.capacity(out),
                  Call.columns(count).get(0)));
      count.memory().handle().allocation().mirror(job);
      out.replaceAll(call::keep);
      return out;
    }
  }
}
