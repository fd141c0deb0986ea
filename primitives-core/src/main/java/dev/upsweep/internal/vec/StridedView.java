package dev.upsweep.internal.vec;

import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.IntrinsicVec;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.memory.Handle;
import dev.upsweep.internal.queue.Copies;
import dev.upsweep.internal.queue.Readers;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.Captures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Memory at one stride, which backends read and write directly. */
public final class StridedView<T> extends MemoryView<T> implements IntrinsicVec<T> {
  /** The columns of a record of floats and doubles, from one of them on. */
  record FloatColumns(StridedView<Number> first, @Nullable FloatColumns rest) {}

  // The translator sees only Java types. These fields tell it more, since it follows only the
  // branch that a test for null takes.

  /** The type, if it is too narrow for any atomic operation but an exchange or an addition. */
  final @Nullable Storage narrow;

  final @Nullable FloatColumns columns;

  /** The same, if none of them holds doubles. */
  final @Nullable FloatColumns floatColumns;

  StridedView(Node node, Handle handle, boolean closes) {
    super(node, handle, closes);
    ElementType type = node.type();
    List<Storage> leaves = type.leaves();
    narrow = leaves.get(0).bytes() < Integer.BYTES ? leaves.get(0) : null;
    FloatColumns columns = null;
    if (type.isRecord() && leaves.stream().allMatch(leaf -> leaf.kind().isFloating())) {
      for (int leaf = leaves.size() - 1; leaf >= 0; leaf--) {
        columns =
            new FloatColumns(
                new StridedView<>(node.component(leaf), handle, /* closes= */ false), columns);
      }
    }
    this.columns = columns;
    floatColumns = columns == null || leaves.contains(Storage.F64) ? null : columns;
  }

  @Override
  public void set(long index, T value) {
    Captures.Sequence captured = Captures.find(this);
    if (captured != null) {
      captured.set(index, value);
    } else {
      Copies.store(target(this), index, node().type().encode(value, "value"));
    }
  }

  @Override
  public MemoryView<T> settled() {
    Node stored = Readers.resolved(open());
    return sharing(stored.within(Extent.of(Readers.size(stored))));
  }

  @Override
  public MemoryView<T> placed(Node positions, boolean distinct) {
    return new PlacedView<>(this, View.of(positions), distinct);
  }
}
