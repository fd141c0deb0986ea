package dev.upsweep.internal.ops;

import static java.util.Objects.requireNonNull;

import dev.upsweep.MutableVec;
import dev.upsweep.Op;
import dev.upsweep.Ops;
import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.Reorderings;
import dev.upsweep.internal.expr.UserFunction;
import dev.upsweep.internal.expr.UserFunction.Deposit;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Context;
import dev.upsweep.internal.queue.Evaluation;
import dev.upsweep.internal.queue.Operators;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.internal.vec.MemoryView;
import dev.upsweep.internal.vec.Updates;
import dev.upsweep.lambda.AtomicOperation;
import dev.upsweep.spi.BuiltIn;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The unordered calls of {@code Scatter}: one pass, in which each item is stored or atomically
 * combined. Records take the ordered calls, since no one instruction updates several columns. On a
 * GPU, so do the calls that would be slower than those.
 */
public final class UnorderedScatters {
  private static final long MASKED_OUT = -1;
  private static final Span ANY_INDEX = Span.of(-1);

  /** So few updates by compare and exchange beat a sort even if they are all of one element. */
  private static final long FEW_ITEMS = 64;

  /** Memory takes turns at so few elements, which with so many items is slower than a sort. */
  private static final long CROWDED_ELEMENTS = 1 << 17;

  private static final long CROWDING_ITEMS = 1 << 21;

  /** Loads crowd less than stores, and a warp makes one for all of a sector. */
  private static final long CROWDED_LOAD_BYTES = 16 << 10;

  private static final long SECTOR_BYTES = 32;

  private UnorderedScatters() {}

  /** The inputs are the items, their indices, and perhaps a mask. */
  static Results set(Composition steps, List<Node> inputs, Node out) {
    if (out.type().isRecord()) {
      return Scatters.set(steps, inputs, out);
    }
    Node items = Scatters.bits(inputs.get(0).converted(out.type()));
    Results sorted = sortedIfQuicker(steps, inputs, out, isCrowded(inputs, out), /* op= */ null);
    return sorted != null ? sorted : run(steps, items, inputs, storing(out), out);
  }

  /** Stores items that are in the output's type, as {@link Scatters#bits}. */
  static Deposit<Object> storing(Node out) {
    MutableVec<Object> target = MemoryView.owning(Scatters.bits(out));
    return (index, item) -> target.set(index, item);
  }

  static <T> Results combine(Composition steps, List<Node> inputs, Op<T> op, Node out) {
    Node items = Operators.operands(Comparisons.inCommonType(out, inputs.get(0)).get(1), op);
    BuiltIn builtIn = BuiltIn.of(requireNonNull(op, "op"));
    @SuppressWarnings("unchecked")
    Op<T> inlined = builtIn == null ? op : (Op<T>) builtIn.opFor(items.type());
    if (out.type().isRecord() || (builtIn == null && cannotRunInPlace(op, items.type(), out))) {
      return Scatters.combine(steps, inputs, op, out);
    }
    AtomicOperation operation = AtomicOperators.of(steps, op, items.type());
    boolean isOneUpdate = operation != null && isExact(operation, builtIn, inputs.get(0), out);
    Results sorted =
        sortedIfQuicker(steps, inputs, out, contends(operation, isOneUpdate, inputs, out), op);
    if (sorted != null) {
      return sorted;
    } else if (operation != null && isOneUpdate) {
      return run(steps, items, inputs, AtomicOperators.updating(out, operation), out);
    }
    MutableVec<T> target = MemoryView.owning(out);
    Deposit<T> swap = (index, item) -> Updates.compareAndSwap(target, index, item, inlined);
    return run(steps, items, inputs, swap, out);
  }

  /** Whether the atomic operation, in the output's own type, does what the operator does. */
  private static boolean isExact(
      AtomicOperation operation, @Nullable BuiltIn builtIn, Node items, Node out) {
    Storage type = out.type().leaves().get(0);
    if (type.bytes() < Integer.BYTES) {
      return operation == AtomicOperation.ADD;
    } else if (operation != AtomicOperation.MIN && operation != AtomicOperation.MAX) {
      return true;
    }
    // It would compare only the low halves of wider items, and a lambda sees U64 as signed.
    return type == Storage.U32
        ? items.type() == out.type()
        : type != Storage.U64 || builtIn != null;
  }

  /** Whether threads may have to try again and again, as others change an element first. */
  private static boolean contends(
      @Nullable AtomicOperation operation, boolean isOneUpdate, List<Node> inputs, Node out) {
    Storage type = out.type().leaves().get(0);
    if (isOneUpdate) {
      return type.isShortFloat() && out.extent().bound() <= CROWDED_ELEMENTS;
    }
    if (operation == null || operation == AtomicOperation.XOR || type.bytes() >= Integer.BYTES) {
      return true;
    }
    // The others soon stop changing a narrow element, and then only load it.
    long bytes = out.extent().bound() * type.bytes();
    return bytes > SECTOR_BYTES && bytes <= CROWDED_LOAD_BYTES && isCrowded(inputs, out);
  }

  private static boolean isCrowded(List<Node> inputs, Node out) {
    return out.extent().bound() <= CROWDED_ELEMENTS
        && inputs.get(1).extent().bound() >= CROWDING_ITEMS;
  }

  /**
   * Null, with nothing stored, if one pass should do the work: it is quicker, or no sort can run.
   */
  private static @Nullable Results sortedIfQuicker(
      Composition steps, List<Node> inputs, Node out, boolean contends, @Nullable Op<?> op) {
    Extent extent = inputs.get(1).extent();
    boolean isMasked = inputs.size() > 2;
    if (steps.device().isHost()
        || extent.bound() <= FEW_ITEMS
        || (steps.isRecorded() && (isMasked || !extent.isKnown()))) {
      return null;
    }
    if (!contends) {
      Node given = Reorderings.integers(inputs.get(1), "indices");
      Node indices = isMasked ? masked(given, inputs.get(2), MASKED_OUT) : given;
      Extent lines = Locality.sampledLines(steps, indices, out);
      if (!lines.isKnown()) {
        // An index has failed. This stores nothing, and hands that failure to the output.
        Node none = Node.zeros(Scatters.bits(out).type(), lines);
        return run(steps, none, List.of(none, Node.indices(lines)), storing(out), out);
      } else if (!Locality.isPoor(lines)) {
        return null;
      }
    }
    try {
      Call ordered = new Scattering(op, /* ordered= */ true).on(inputs).into(out);
      return steps.adopt(steps.context().attempt(ordered));
    } catch (OutOfDeviceMemoryException noRoomToSort) {
      return null;
    }
  }

  /** An operator must not read what is being updated, or fail with a Java array half written. */
  private static boolean cannotRunInPlace(Op<?> op, ElementType type, Node out) {
    UserFunction function = UserFunction.of(op, type, type).returning(type);
    return reads(in -> in.bind(function), out)
        || (isOnHost(out) && !function.translation().bind().function().sites().isEmpty());
  }

  private static <T> Results run(
      Composition steps, Node items, List<Node> inputs, Deposit<T> deposit, Node out) {
    Node indices = Reorderings.checked(inputs.get(1), out);
    List<Node> pairs =
        inputs.size() < 3
            ? List.of(indices, items)
            : List.of(masked(indices, inputs.get(2), MASKED_OUT), masked(items, inputs.get(2), 0));
    Deposit<T> unlessMasked =
        (index, item) -> {
          if (index != MASKED_OUT) {
            deposit.accept(index, item);
          }
        };
    Call action = Action.forEachPair(pairs.get(0), pairs.get(1), unlessMasked);
    boolean overtakes = reads(in -> in.read(ANY_INDEX, pairs), out);
    if (steps.device().isHost() && !overtakes) {
      return steps.run(
          out.allocation().isCallers() ? action.withItems(tried(steps, pairs)) : action);
    }
    // Reading first keeps a store from overtaking a read, and a bad index from spoiling an array.
    boolean readFirst = overtakes || isOnHost(out);
    // In one command, so that neither is computed if what the other reads has failed.
    return steps.run(
        readFirst ? action.withItems(steps.run(new Evaluation().on(pairs)).made()) : action);
  }

  /** The same pairs, as views that have failed if any pair would. It is quicker than a copy. */
  private static List<Node> tried(Composition steps, List<Node> pairs) {
    Node indices = pairs.get(0);
    Node each = indices.zip(pairs.get(1), (Long index, Object item) -> index);
    Node all = steps.one(Reduction.total(each, Ops.or())).broadcast(indices.extent());
    return List.of(indices.zip(all, (Long index, Long unused) -> index), pairs.get(1));
  }

  private static Node masked(Node xs, Node mask, long otherwise) {
    return xs.where(mask, Node.constant(xs.type(), new long[] {otherwise}, xs.extent()));
  }

  private static boolean isOnHost(Node out) {
    return out.allocation().device().isHost();
  }

  /** Whether reading one node, at any index, may read an element of a stored one. */
  public static boolean overlap(Node source, Node out) {
    return reads(in -> in.read(ANY_INDEX, source), out);
  }

  /** Whether something that is bound to memory, at any index, may read an element of the output. */
  private static boolean reads(Consumer<CommandBuilder> binding, Node out) {
    try (Composition steps = new Composition(Context.of(Device.HEAP))) {
      CommandBuilder in = steps.question();
      binding.accept(in);
      return in.conflicts(out.allocation(), out.memory(), out.extent().bound());
    }
  }
}
