package dev.upsweep.internal.hash;

import dev.upsweep.IndexAction;
import dev.upsweep.IndexAction3;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Atomics;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.ops.Boundaries;
import dev.upsweep.internal.ops.PrefixScan;
import dev.upsweep.internal.ops.Runs;
import dev.upsweep.internal.ops.Segmentation;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Allocations;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.internal.vec.KeyHash;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.View;
import dev.upsweep.lambda.UntranslatableException;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code Reduce.grouped} on the host, where few keys are distinct. One thread tallies a chunk of
 * the items in a small hash table of its own, with an entry for each key, and only those entries
 * are sorted.
 *
 * <p>If an operator's grouping cannot show, the entries hold totals. Otherwise they hold counts,
 * which tell where a stable sort would put each value, and {@link GrowingTrees} combines the values
 * as if they were there.
 */
final class FewGroups {
  /** Of a chunk. With fewer, a sort is as quick. */
  private static final long LEAST_ITEMS = 1 << 17;

  /** Few enough to count in ints, whose loops the JIT makes the faster. */
  private static final long MOST_ITEMS = 1 << 30;

  // With fewer items to an entry, a chunk gives up: the entries would cost more than a sort.
  private static final int ITEMS_TO_A_TOTAL = 32;
  private static final int ITEMS_TO_A_TREE = 128;

  // Past these, the lambdas below would grow too long for the JVM to compile.
  private static final int MOST_LEAVES = 10;
  private static final int MOST_INSTRUCTIONS = 64;

  private static final int CHUNKS_A_CORE = 2;
  private static final int SPARE_RANGES = 16;
  private static final int SLOT_BITS = 14;
  private static final int SLOTS = 1 << SLOT_BITS;
  private static final int ENTRIES = SLOTS / 4;
  private static final ElementType U16 = ElementType.of(Storage.U16);

  /** The entries in use and their keys, by key and then by chunk. */
  private record Tally(Node keys, Node entries, long mostInAChunk) {}

  private final Composition steps;
  private final Node keys;
  private final long size;
  private final long chunks;
  private final long chunkSize;

  private FewGroups(Composition steps, Node keys) {
    this.steps = steps;
    this.keys = keys;
    size = keys.extent().bound();
    long most = (long) CHUNKS_A_CORE * Runtime.getRuntime().availableProcessors();
    chunks = Math.max(Math.min(most, size / LEAST_ITEMS), size / MOST_ITEMS + 1);
    chunkSize = (size - 1) / chunks + 1;
  }

  static boolean mayPay(Composition steps, List<Node> pairs, Op<?> op) {
    if (!steps.device().isHost()
        || steps.isRecorded()
        || pairs.get(0).extent().bound() < LEAST_ITEMS) {
      return false;
    }
    ElementType type = Operators.operands(pairs.get(1), op).type();
    return pairs.get(0).type().leaves().size() + type.leaves().size() <= MOST_LEAVES
        && (BuiltIn.of(op) != null
            || Weights.instructions(Operators.bind(steps.question(), op, type).function())
                <= MOST_INSTRUCTIONS);
  }

  /** Costly views are evaluated first: on all cores, and only once if a sort follows. */
  static List<Node> cheapToRead(Composition steps, List<Node> pairs) {
    CommandBuilder.requireFewEnough(pairs.get(0).extent().bound());
    Program views = steps.question().read(Span.of(pairs.get(0).extent().bound()), pairs);
    return Weights.instructions(views) > MOST_INSTRUCTIONS || Weights.loops(views)
        ? steps.run(new Evaluation().on(pairs)).made()
        : pairs;
  }

  /** Null if it turns out that a sort must do the work. */
  static @Nullable Results reduce(Composition steps, List<Node> pairs, Op<?> op) {
    Extent given = pairs.get(0).extent();
    Extent extent = given.isKnown() ? given : steps.await(given.length(), 0, "a length");
    if (extent.bound() < LEAST_ITEMS) {
      return null;
    }
    try {
      return new FewGroups(steps, pairs.get(0).within(extent))
          .reduce(Operators.operands(pairs.get(1).within(extent), op), op);
    } catch (UntranslatableException pastLimits) {
      // Together, the views and the operator capture more than one lambda may.
      return null;
    }
  }

  @SuppressWarnings("unchecked")
  private @Nullable Results reduce(Node values, Op<?> op) {
    BuiltIn builtIn = BuiltIn.of(op);
    Op<Object> inlined = (Op<Object>) (builtIn == null ? op : builtIn.opFor(values.type()));
    boolean isExact =
        builtIn == BuiltIn.MIN
            || builtIn == BuiltIn.MAX
            || Operators.bind(steps.question(), op, values.type()).folds();
    return isExact ? inAnyOrder(values, op, inlined) : inTreeOrder(values, inlined);
  }

  private @Nullable Results inAnyOrder(Node operands, Op<?> op, Op<Object> inlined) {
    Node memory = entries(operands.type());
    MutableVec<Object> totals = MemoryView.owning(memory);
    Vec<Object> values = View.of(operands);
    Tally tally =
        tally(
            ITEMS_TO_A_TOTAL,
            (i, entry) -> totals.set(entry, values.get(i)),
            (i, entry) -> totals.set(entry, inlined.apply(totals.get(entry), values.get(i))));
    return tally == null
        ? null
        : steps.run(Runs.totals(List.of(tally.keys(), memory.at(tally.entries())), op));
  }

  private @Nullable Results inTreeOrder(Node operands, Op<Object> op) {
    Node memory = entries(Node.I64);
    MutableVec<Long> counts = MemoryView.owning(memory);
    MutableVec<Integer> places = MemoryView.owning(Allocations.uninitialized(steps, U16, size));
    Deposit<Long> count =
        (i, entry) -> {
          places.set(i, (int) (entry & (ENTRIES - 1)));
          counts.set(entry, counts.get(entry) + 1);
        };
    Tally tally = tally(ITEMS_TO_A_TREE, count, count);
    if (tally == null) {
      return null;
    }
    // An entry's items are a range of the sorted ones. The spare ones keep chunks off each other's
    // cache lines.
    long most = tally.mostInAChunk() + SPARE_RANGES;
    Node ranges = tally.entries().map((Long entry) -> entry / ENTRIES * most + entry % ENTRIES);
    GrowingTrees<Object> trees =
        new GrowingTrees<>(steps, chunks * most, size, operands.type(), op);
    Node starts = steps.one(PrefixScan.of(memory.at(tally.entries()), 0L, Ops.<Long>sum()));
    steps.run(Action.<Long>forEachPair(ranges, starts, trees::begin));

    Vec<Object> values = View.of(operands);
    forEachChunk(
        (chunk, from, to) -> {
          for (int next = 0, length = (int) (to - from); next < length; next++) {
            long i = from + next;
            trees.add(chunk * most + places.get(i), values.get(i));
          }
        });
    steps.run(Action.forEach(Extent.of(chunks * most), trees::end));

    Boundaries groups = new Segmentation.ByRuns(tally.keys()).boundaries(steps, ranges.extent());
    Vec<Long> offsets = View.of(groups.offsets());
    Vec<Long> inOrder = View.of(ranges);
    IndexAction join =
        group -> {
          long first = offsets.get(group);
          for (long next = first + 1; next < offsets.get(group + 1); next++) {
            trees.append(inOrder.get(first), inOrder.get(next));
          }
        };
    steps.run(Action.forEach(groups.segments(), join));
    Node totals = ranges.at(groups.starts()).map(trees::total).converted(operands.type());
    return steps.run(new Evaluation().on(tally.keys().at(groups.starts()), totals));
  }

  private Node entries(ElementType type) {
    return steps.zeroed(type, chunks * ENTRIES);
  }

  private void forEachChunk(IndexAction3 action) {
    long all = size;
    long each = chunkSize;
    IndexAction bounded =
        chunk -> action.accept(chunk, chunk * each, Math.min((chunk + 1) * each, all));
    steps.run(Action.forEach(Extent.of(chunks), bounded));
  }

  /**
   * Hands each item's index and entry to {@code first} if the entry is new, and otherwise to {@code
   * later}. It is null if some chunk ran out of entries.
   */
  private @Nullable Tally tally(int itemsToAnEntry, Deposit<Long> first, Deposit<Long> later) {
    Node marks = entries(Node.I64);
    Node wanted = steps.zeroed(Node.I64, 1);
    // A slot is 0, or one more than an entry's place among those of its chunk.
    MutableVec<Integer> slots = MemoryView.owning(steps.zeroed(U16, chunks * SLOTS));
    MutableVec<Object> held = MemoryView.owning(entries(keys.type()));
    MutableVec<Long> afterFirst = MemoryView.owning(marks);
    MutableVec<Long> mostWanted = MemoryView.owning(wanted);
    Vec<Object> items = View.of(keys);
    long limit = Math.min(ENTRIES, chunkSize / itemsToAnEntry);
    forEachChunk(
        (chunk, from, to) -> {
          long before = chunk * ENTRIES - 1;
          int used = 0;
          for (int next = 0, length = (int) (to - from); next < length; next++) {
            long i = from + next;
            Object key = items.get(i);
            long slot = KeyHash.of(key) >>> -SLOT_BITS;
            int place = slots.get(chunk * SLOTS + slot);
            while (place != 0 && !KeyHash.areEqual(held.get(before + place), key)) {
              slot = (slot + 1) & (SLOTS - 1);
              place = slots.get(chunk * SLOTS + slot);
            }
            if (place != 0) {
              later.accept(i, before + place);
            } else if (++used > limit) {
              break;
            } else {
              slots.set(chunk * SLOTS + slot, used);
              held.set(before + used, key);
              afterFirst.set(before + used, i + 1);
              first.accept(i, before + used);
            }
          }
          Atomics.max(mostWanted, 0, (long) used);
        });
    // After a failure it is 0, and all that follows inherits the failure.
    long most = steps.await(wanted, 0, "a tally").bound();
    if (most > limit) {
      return null;
    }
    Node entries = steps.one(Selection.indices(marks.map((Long mark) -> mark > 0)));
    // Read again, since a lambda's set may not keep every bit of a NaN or a boolean.
    Node firstKeys = keys.at(marks.at(entries).map((Long mark) -> mark - 1));
    Results sorted = steps.run(Sorting.of(List.of(firstKeys, entries), Ordering.ASCENDING));
    return new Tally(sorted.get(0), sorted.get(1), most);
  }
}
