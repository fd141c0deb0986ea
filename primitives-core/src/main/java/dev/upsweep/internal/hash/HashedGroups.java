package dev.upsweep.internal.hash;

import dev.upsweep.IndexAction;
import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Vec;
import dev.upsweep.internal.expr.Atomics;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.ops.Action;
import dev.upsweep.internal.ops.AtomicOperators;
import dev.upsweep.internal.ops.Selection;
import dev.upsweep.internal.ops.Sorting;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.vec.KeyHash;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.View;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.lambda.UntranslatableException;
import dev.upsweep.spi.Deferrals;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code Reduce.grouped} of integers on a GPU, where few keys are distinct. A sample of the keys
 * fills one small hash table. Then each value updates the total of its key's slot atomically, and
 * only the slots are sorted.
 */
final class HashedGroups {
  /** With fewer, the sample would be a noticeable part of the sort that may follow it. */
  private static final long LEAST_ITEMS = 1 << 25;

  /** As many as a block totals in shared memory. */
  private static final int SLOT_BITS = 12;

  private static final int SLOTS = 1 << SLOT_BITS;
  private static final int SAMPLES = 1 << 14;
  private static final int MOST_SAMPLED_KEYS = SLOTS / 3;
  private static final int QUICK_PROBES = 8;
  private static final int MOST_PROBES = 32;
  private static final int MOST_KEY_LEAVES = 4;

  /**
   * Linear probing, which gives up on a long run, so no keys can make it slow.
   *
   * @param owners for each slot, 0, or one more than the index of an item with its key
   * @param used how many slots are; more than there are, once a key has found none
   */
  private record Table(Vec<Object> keys, MutableVec<Long> owners, MutableVec<Long> used) {
    /** The slot of an item's key, which is added if it is new. */
    long claim(long item) {
      if (used.get(0) > SLOTS) {
        return 0;
      }
      Object key = keys.get(item);
      for (int probe = 0, slot = home(key); probe < MOST_PROBES; probe++, slot = next(slot)) {
        long owner = owners.get(slot);
        owner = owner != 0 ? owner : Atomics.compareAndExchange(owners, slot, 0L, item + 1);
        if (owner == 0) {
          Atomics.add(used, 0, 1L);
          return slot;
        } else if (KeyHash.areEqual(keys.get(owner - 1), key)) {
          return slot;
        }
      }
      Atomics.add(used, 0, SLOTS + 1L);
      return 0;
    }
  }

  private HashedGroups() {}

  /** Null if a sort must do the work. */
  static @Nullable Results reduce(Composition steps, List<Node> pairs, Op<?> op) {
    Node keys = pairs.get(0);
    // The oracle cannot predict a table that threads fill in any order.
    if (steps.device().isHost()
        || steps.context().verifier() != null
        || steps.isRecorded()
        || !keys.extent().isKnown()
        || keys.extent().bound() < LEAST_ITEMS
        || keys.type().leaves().size() > MOST_KEY_LEAVES
        || !keys.type().leaves().stream().allMatch(HashedGroups::isInteger)
        || !steps.reachesAll(keys)) {
      return null;
    }
    Node values = Operators.operands(pairs.get(1), op);
    AtomicOperation operation = AtomicOperators.of(steps, op, values.type());
    if (operation == null || !isInteger(values.type().leaves().get(0))) {
      return null;
    }
    try {
      return reduce(steps, keys, values, operation);
    } catch (UntranslatableException pastLimits) {
      // The keys' view captures more than one lambda may.
      return null;
    }
  }

  /** Equal floats and booleans may differ in their bits, and a group must have its first key's. */
  private static boolean isInteger(Storage leaf) {
    return !leaf.kind().isFloating() && leaf != Storage.BOOL;
  }

  private static @Nullable Results reduce(
      Composition steps, Node keys, Node values, AtomicOperation operation) {
    Node owners = steps.zeroed(Node.I64, SLOTS);
    Node used = steps.zeroed(Node.I64, 1);
    Table table = new Table(View.of(keys), MemoryView.owning(owners), MemoryView.owning(used));
    // Each from its own stretch, at a place that no period of the keys follows.
    long gap = keys.extent().bound() / SAMPLES;
    IndexAction sample =
        s -> table.claim(s * gap + ((s * s * 0x9e37_79b9_7f4a_7c15L) >>> 24) % gap);
    steps.run(Action.forEach(Extent.of(SAMPLES), sample));

    // An empty slot shows the first key, which was sampled, and so is found before any such slot.
    Node ownersKeys = keys.at(owners.map((Long owner) -> Math.max(owner - 1, 0)));
    Vec<Object> sampled = View.of(steps.evaluated(ownersKeys));
    Node slots =
        keys.zip(Node.indices(keys.extent()), (Object key, Long i) -> find(sampled, key, i));
    long identity = Deferrals.identity(operation, values.type().leaves().get(0));
    Node totals =
        steps.evaluated(Node.constant(values.type(), new long[] {identity}, Extent.of(SLOTS)));
    Deposit<Object> update = AtomicOperators.updating(totals, operation);
    Deposit<Object> add =
        (slot, value) -> update.accept(slot < 0 ? table.claim(~slot) : slot, value);
    Call totalling = Action.forEachPair(slots, values, add);
    // After a failure it is 0, and all that follows inherits the failure.
    if (steps.await(used, 0, "a sample").bound() > MOST_SAMPLED_KEYS) {
      return null;
    }

    steps.run(totalling);
    // Empty slots are sorted too, so that the device need not wait for the host.
    Node all = Node.indices(Extent.of(SLOTS)).converted(ElementType.of(Storage.I32));
    Results sorted = steps.run(Sorting.of(List.of(ownersKeys, all), Ordering.ASCENDING));
    Node order = sorted.get(1).converted(Node.I64);
    Node isTaken = owners.at(order).map((Long owner) -> owner > 0);
    Results groups = steps.run(new Selection().on(sorted.get(0), totals.at(order), isTaken));
    return steps.await(used, 0, "a count of groups").bound() > SLOTS ? null : groups;
  }

  /** The slot of a key that was sampled, or else the complement of its item's index. */
  private static long find(Vec<Object> sampled, Object key, long item) {
    int slot = home(key);
    for (int probe = 1; !KeyHash.areEqual(sampled.get(slot), key); probe++) {
      if (probe == QUICK_PROBES) {
        return ~item;
      }
      slot = next(slot);
    }
    return slot;
  }

  private static int home(Object key) {
    return KeyHash.spread(key) >>> -SLOT_BITS;
  }

  private static int next(int slot) {
    return (slot + 1) & (SLOTS - 1);
  }
}
