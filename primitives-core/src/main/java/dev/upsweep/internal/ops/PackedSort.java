package dev.upsweep.internal.ops;

import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.expr.SortKey;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts keys that fit one word, with values that fit another, as those words. A backend moves only
 * one primitive of each, and on a GPU no narrow one: otherwise it sorts indices, and gathers.
 */
final class PackedSort {
  /** A CPU gathers fewer items from its cache in less time than packing takes. */
  private static final long LEAST_ON_HOST = 1 << 13;

  private PackedSort() {}

  /**
   * What gives the keys, if they are moved, and the values, or stores the first of those in its
   * call's output. Null if they need no packing, or do not fit.
   */
  static @Nullable Primitive of(
      Device device, Node keys, boolean movesKeys, List<Node> values, Ordering order) {
    boolean packsKeys = !isWord(device, List.of(keys));
    if ((!packsKeys && isWord(device, values))
        || device.isReference()
        || (device.isHost() && keys.extent().bound() < LEAST_ON_HOST)) {
      return null;
    }
    // NaNs are equal and keep their bits, as do true booleans. So their order does not give them
    // back, and they travel among the values.
    boolean keepsKeys =
        movesKeys
            && (!packsKeys || leaves(List.of(keys)).stream().allMatch(x -> x == asInteger(x)));
    List<Node> carried = new ArrayList<>(values);
    if (movesKeys && !keepsKeys) {
      carried.add(0, keys);
    }
    if (bits(List.of(keys)) > Long.SIZE || bits(carried) > Long.SIZE) {
      return null;
    }
    return (steps, call) -> {
      List<Node> sorted = sorted(steps, keys, keepsKeys, carried, order);
      return call.out() != null
          ? steps.run(Store.of(sorted.get(0), call.target()))
          : Results.of(sorted.stream().map(steps::resident).toList());
    };
  }

  /** Gives memory, or views of the sorted words. */
  private static List<Node> sorted(
      Composition steps, Node keys, boolean keepsKeys, List<Node> carried, Ordering order) {
    boolean packsKeys = !isWord(steps.device(), List.of(keys));
    int keyBits = bits(List.of(keys));
    if (carried.isEmpty() && CountingSort.suits(keyBits, keys.extent())) {
      Node words = packed(List.of(keys));
      return unpacked(
          CountingSort.sorted(steps, words, keyBits, order.descending()), List.of(keys));
    }
    boolean packsValues = !isWord(steps.device(), carried);
    List<Node> words = new ArrayList<>(packsValues ? List.of(packed(carried)) : carried);
    words.add(0, packsKeys ? SortKey.joined(List.of(keys), i -> false) : keys);
    Results sorted = steps.run(new Sorting(order, keepsKeys).on(words));

    List<Node> all = new ArrayList<>();
    if (keepsKeys) {
      all.addAll(packsKeys ? unpacked(sorted.get(0), List.of(keys)) : List.of(sorted.get(0)));
    }
    List<Node> rest = sorted.made().subList(keepsKeys ? 1 : 0, sorted.made().size());
    all.addAll(packsValues ? unpacked(rest.get(0), carried) : rest);
    return all;
  }

  private static boolean isWord(Device device, List<Node> vectors) {
    if (vectors.size() != 1) {
      return vectors.isEmpty();
    }
    List<Storage> leaves = vectors.get(0).type().leaves();
    return leaves.size() == 1 && (device.isHost() || leaves.get(0).bytes() >= Integer.BYTES);
  }

  private static List<Storage> leaves(List<Node> vectors) {
    return vectors.stream().flatMap(vector -> vector.type().leaves().stream()).toList();
  }

  private static int bits(List<Node> vectors) {
    return leaves(vectors).stream().mapToInt(Storage::bits).sum();
  }

  private static Storage asInteger(Storage type) {
    return switch (type) {
      case BOOL -> Storage.U8;
      case F16, BF16 -> Storage.U16;
      case F32 -> Storage.U32;
      case F64 -> Storage.U64;
      default -> type;
    };
  }

  /** The stored bits of all the leaves. */
  private static Node packed(List<Node> vectors) {
    List<Node> integers = new ArrayList<>();
    for (Node vector : vectors) {
      for (int i = 0; i < vector.type().leaves().size(); i++) {
        Storage type = vector.type().leaves().get(i);
        Node leaf = vector.leaf(i);
        integers.add(
            type == asInteger(type) ? leaf : leaf.reinterpreted(ElementType.of(asInteger(type))));
      }
    }
    return SortKey.joined(integers, i -> false);
  }

  /** Views like some vectors, of words that have their bits, with each integer's sign flipped. */
  private static List<Node> unpacked(Node words, List<Node> like) {
    Node wide = words.converted(Node.I64);
    List<Node> views = new ArrayList<>();
    int left = bits(like);
    for (Node vector : like) {
      List<Node> leaves = new ArrayList<>();
      for (Storage type : vector.type().leaves()) {
        left -= type.bits();
        int shift = left;
        long flip = type.isSignedInteger() ? 1L << (type.bits() - 1) : 0;
        leaves.add(
            wide.map((Long word) -> (word >>> shift) ^ flip)
                .converted(ElementType.of(asInteger(type)))
                .reinterpreted(ElementType.of(type)));
      }
      views.add(new Node(Node.Basic.COLUMNS, vector.type(), words.extent(), leaves));
    }
    return views;
  }
}
