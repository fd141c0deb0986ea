package dev.upsweep.internal.hash;

import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.ops.PrefixScan;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.ops.Store;
import dev.upsweep.internal.queue.Allocations;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.vec.Bisections;
import dev.upsweep.internal.vec.HashTable;
import dev.upsweep.internal.vec.KeyHash;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.View;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.MemoryManager;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code KeyIndex} and {@code Join}. Each left key finds the first right index that
 * has it. Only if right keys repeat is there more to do: a sort lists each key's indices, and each
 * match is expanded to that list.
 */
public final class Joins {
  private static final String WAITING = "a join, which waits for its length,";

  /** The pairs that one thread writes after one search. On a GPU they are one sector of memory. */
  private static final int PIECE_ON_GPU = 4;

  private static final int PIECE_ON_HOST = 256;

  /** Fewer lookups take less time than another launch and a wait. */
  private static final long LEAST_LOOKED_UP_FIRST = 1 << 20;

  /**
   * A filled {@link HashTable}.
   *
   * @param repeats one I64: 1 if some key came twice, and otherwise 0
   */
  private record Table(List<Node> memory, Node repeats) {
    /** A view of each key's first index, or -1. */
    Node find(Node keys) {
      HashTable<Object> table = new HashTable<>(memory);
      return keys.map(table::indexOf);
    }
  }

  private Joins() {}

  /** Gives the memory of a {@link HashTable}. */
  public record Indexing() implements Primitive {
    @Override
    public Results run(Composition steps, Call call) {
      return Results.of(build(steps, sizedIfFree(steps, call.item(0)), steps::evaluated).memory());
    }
  }

  public static Call filter(Node left, Node right, boolean present) {
    Primitive filtering =
        (steps, call) -> {
          Table table = build(steps, sizedIfFree(steps, call.item(1)), steps::resident);
          Node flags = table.find(call.item(0)).map((Long first) -> first >= 0 == present);
          Node stored = roomFor(steps, flags);
          if (stored != null) {
            steps.run(Store.of(flags, stored));
          }
          return selected(steps, stored, flags, Selection::indices);
        };
    return filtering.on(Comparisons.asEquals(left, right));
  }

  public static Call pairs(Node left, Node right, boolean keepsLeft) {
    Primitive pairing = (steps, call) -> pairs(steps, call.item(0), call.item(1), keepsLeft);
    return pairing.on(Comparisons.asEquals(left, right));
  }

  private static Results pairs(Composition steps, Node left, Node given, boolean keepsLeft) {
    steps.context().requireLive(WAITING);
    Node right = sized(steps, given);
    Table table = build(steps, right, steps::resident);
    Node firsts = table.find(left);
    Results matches =
        keepsLeft
            ? steps.run(new Evaluation().on(Node.indices(left.extent()), firsts))
            : found(steps, firsts);
    // If the table has failed, so have the matches.
    return steps.await(table.repeats(), 0, WAITING).bound() == 0
        ? matches
        : expand(steps, matches.get(0), matches.get(1), Lists.of(steps, table.find(right)));
  }

  /** The left indices that have a first right index, and those. */
  private static Results found(Composition steps, Node lookups) {
    Node firsts = roomFor(steps, lookups);
    Node rows = Node.indices(lookups.extent());
    if (firsts != null && storesNoMiss(steps, lookups, firsts)) {
      // As with a foreign key.
      return Results.of(steps.evaluated(rows), firsts);
    }
    return selected(
        steps,
        firsts,
        lookups,
        all -> new Selection().on(rows, all, all.map((Long first) -> first >= 0)));
  }

  /** Selects by the stored lookups, if there are any and they leave room for the results. */
  private static Results selected(
      Composition steps, @Nullable Node stored, Node lookups, Function<Node, Call> selection) {
    if (stored != null) {
      try {
        return steps.run(selection.apply(stored));
      } catch (OutOfDeviceMemoryException noRoom) {
        stored.handle().close();
      }
    }
    return steps.run(selection.apply(lookups));
  }

  /**
   * Memory in which to make some lookups before a selection, which on a GPU runs too few threads to
   * hide their waits. It is null if they are better made in the selection, or have to be.
   */
  private static @Nullable Node roomFor(Composition steps, Node lookups) {
    Extent extent = lookups.extent();
    if (steps.device().isHost() || !extent.isKnown() || extent.bound() < LEAST_LOOKED_UP_FIRST) {
      return null;
    }
    try {
      return Allocations.uninitialized(steps, lookups.type(), extent.bound());
    } catch (OutOfDeviceMemoryException noRoom) {
      return null;
    }
  }

  private static boolean storesNoMiss(Composition steps, Node lookups, Node stored) {
    MutableVec<Long> firsts = MemoryView.owning(stored);
    Node missed = steps.zeroed(Node.I64, 1);
    MutableVec<Long> misses = MemoryView.owning(missed);
    Deposit<Long> store =
        (index, first) -> {
          firsts.set(index, first);
          if (first < 0 && misses.get(0) == 0) {
            misses.set(0, 1L);
          }
        };
    steps.run(Action.forEachPair(Node.indices(lookups.extent()), lookups, store));
    return steps.await(missed, 1, WAITING).bound() == 0;
  }

  /** A selection's bound may be far above its length, and would make the table as much larger. */
  private static Node sized(Composition steps, Node keys) {
    Extent extent = keys.extent();
    return extent.isKnown() ? keys : keys.within(steps.await(extent.length(), 0, WAITING));
  }

  private static Node sizedIfFree(Composition steps, Node keys) {
    return steps.device().isHost() && !steps.isRecorded() ? sized(steps, keys) : keys;
  }

  /** {@code storing} puts the keys in memory, if the table needs them there. */
  private static Table build(Composition steps, Node given, UnaryOperator<Node> storing) {
    CommandBuilder.requireFewEnough(given.extent().bound());
    long size = HashTable.slotsFor(given.extent().bound());
    boolean inTags = HashTable.fitInTags(given.type(), size);
    Node keys = inTags ? given : storing.apply(given);
    Node slots = steps.zeroed(Node.I64, size);
    Table built =
        new Table(inTags ? List.of(slots) : List.of(slots, keys), steps.zeroed(Node.I64, 1));
    HashTable<Object> table = new HashTable<>(built.memory());
    MutableVec<Long> repeats = MemoryView.owning(built.repeats());
    forEachKey(
        steps,
        keys,
        (index, key) -> {
          if (table.insert(index, key) && repeats.get(0) == 0) {
            repeats.set(0, 1L);
          }
        });
    if (steps.context().verifier() != null) {
      check(steps, keys, table, repeats);
    }
    return built;
  }

  /** The oracle cannot predict the layout, so this checks what must hold in any. */
  private static void check(
      Composition steps, Node keys, HashTable<Object> table, Vec<Long> repeats) {
    Vec<Object> all = View.of(steps.resident(keys));
    forEachKey(
        steps,
        keys,
        (index, key) -> {
          long first = table.indexOf(key);
          if (first < 0
              || first > index
              || (first < index && repeats.get(0) == 0)
              || !KeyHash.areEqual(all.get(first), key)) {
            // An action that can write the table spoils it by failing.
            table.insert(index, key);
            throw new IllegalStateException(
                "the hash table is wrong: it finds key " + index + " at " + first);
          }
        });
  }

  private static void forEachKey(Composition steps, Node keys, Deposit<Object> action) {
    steps.run(Action.forEachPair(Node.indices(keys.extent()), keys, action));
  }

  /**
   * The right indices, key by key, and ascending for each.
   *
   * @param ends at twice a key's first index, where its list starts; after that, where it ends
   */
  private record Lists(Vec<Long> indices, Vec<Long> ends, long size) {
    static Lists of(Composition steps, Node firsts) {
      Extent extent = firsts.extent();
      ElementType type = extent.indexType();
      List<Node> pairs = List.of(firsts.converted(type), Node.indices(extent).converted(type));
      Results sorted = steps.run(Sorting.of(pairs, Ordering.ASCENDING));
      Vec<Long> keys = View.of(sorted.get(0));
      MutableVec<Long> ends = MemoryView.owning(steps.zeroed(type, 2 * extent.bound()));
      IndexAction mark =
          i -> {
            long key = keys.get(i);
            if (i == 0 || keys.get(i - 1) != key) {
              ends.set(2 * key, i);
            }
            if (i == keys.size() - 1 || keys.get(i + 1) != key) {
              ends.set(2 * key + 1, i + 1);
            }
          };
      steps.run(Action.forEach(extent, mark));
      return new Lists(View.of(sorted.get(1)), ends, extent.bound());
    }

    /** A key with no first index is paired once, with -1. */
    long pairs(long first) {
      return first < 0 ? 1 : ends.get(2 * first + 1) - ends.get(2 * first);
    }
  }

  /**
   * Work is shared out by pairs, and every match has one, so no key makes a thread's share long.
   */
  private static Results expand(Composition steps, Node lefts, Node rights, Lists lists) {
    boolean mayOverflow = (double) rights.extent().bound() * lists.size() > 0x1p62;
    Op<Long> sum = mayOverflow ? Math::addExact : Ops.sum();
    Node totals = steps.one(PrefixScan.of(rights.map(lists::pairs), null, sum));
    Node last = Reorderings.reversed(Reorderings.concat(Node.number(0), totals));
    Extent all = steps.await(last.within(Extent.ONE), 0, WAITING);
    if (!all.isKnown()) {
      return steps.run(new Evaluation().on(Node.indices(all), Node.indices(all)));
    }
    long count = all.bound();
    Results pairs = allocate(steps, count);
    MutableVec<Long> left = MemoryView.owning(pairs.get(0));
    MutableVec<Long> right = MemoryView.owning(pairs.get(1));
    Vec<Long> rows = View.of(lefts);
    Vec<Long> firsts = View.of(rights);
    Vec<Long> pairsThrough = View.of(totals);
    long length = steps.device().isHost() ? PIECE_ON_HOST : PIECE_ON_GPU;
    IndexAction write =
        piece -> {
          long at = piece * length;
          long end = Math.min(at + length, count);
          long match = Bisections.search(pairsThrough, 0, rows.size(), at, Long::compare, 1);
          for (; at < end; match++) {
            long row = rows.get(match);
            long first = firsts.get(match);
            long next = pairsThrough.get(match);
            long shift = first < 0 ? 0 : lists.ends().get(2 * first + 1) - next;
            for (; at < Math.min(next, end); at++) {
              left.set(at, row);
              right.set(at, first < 0 ? -1 : lists.indices().get(at + shift));
            }
          }
        };
    steps.run(Action.forEach(Extent.of((count + length - 1) / length), write));
    return pairs;
  }

  private static Results allocate(Composition steps, long pairs) {
    try {
      // The heap gives pages as they are written, so allocating would not show that it lacks them.
      if (steps.device().isHost() && !hasRoom(steps, pairs)) {
        MemoryManager.reclaimUnreachable();
        if (!hasRoom(steps, pairs)) {
          throw new OutOfDeviceMemoryException("The Java heap has too little free. Raise -Xmx.");
        }
      }
      return Results.of(
          Allocations.uninitialized(steps, Node.I64, pairs),
          Allocations.uninitialized(steps, Node.I64, pairs));
    } catch (OutOfDeviceMemoryException noRoom) {
      throw new OutOfDeviceMemoryException(
          "The join has %s pairs of 16 bytes, which do not fit: join slices of the left side. %s"
              .formatted(pairs, noRoom.getMessage()));
    }
  }

  private static boolean hasRoom(Composition steps, long pairs) {
    return pairs <= steps.device().backend().memory().usage().freeBytes() / (2 * Long.BYTES);
  }
}
