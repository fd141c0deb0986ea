package dev.upsweep;

import static dev.upsweep.internal.policy.BasePolicy.run;
import static dev.upsweep.internal.vec.View.node;

import dev.upsweep.internal.hash.Joins;
import dev.upsweep.internal.vec.HashTable;

/**
 * A hash table from keys to their first indices. It is built once, and read on the host or inside
 * any lambda that captures it. Keys are equal as for {@link Join}.
 *
 * <pre>{@code
 * try (Scope p = Policy.auto().scope()) {
 *   KeyIndex<Integer> known = KeyIndex.of(p, Vec.of(new int[] {30, 10, 20, 10}));
 *   Vec<Integer> sold = Vec.of(new int[] {10, 99, 30});
 *   System.out.println(p.copyOf(sold.map(known::indexOf)).toList());
 *   System.out.println(Select.where(p, sold, known::contains).toList());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * [1, -1, 0]
 * [10, 30]
 * }</pre>
 */
public sealed interface KeyIndex<K> extends Result permits HashTable {
  /** Indexes the keys as they are now. They need be neither sorted nor distinct. */
  static <K> KeyIndex<K> of(Policy p, Vec<K> keys) {
    return run(p, new Joins.Indexing().on(node(keys, "keys"))).keyIndex();
  }

  /** The first index of the key, or -1. On the host it waits, as {@link Vec#get} does. */
  long indexOf(K key);

  /** Whether the key has an index. */
  boolean contains(K key);
}
