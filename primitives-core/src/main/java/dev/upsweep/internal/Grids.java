package dev.upsweep.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;

/** The static factories of {@link NdArray}. */
public final class Grids {
  private Grids() {}

  public static <T> NdArray<T> wrap(MutableVec<T> items, long[] shape) {
    MemoryView<T> data = settled(items);
    Layouts.requireSize(shape, data.size());
    return new Grid<>(data, Layouts.rowMajor(shape), /* closes= */ false);
  }

  public static <T> NdArray<T> strided(
      MutableVec<T> items, long offset, long[] shape, long[] strides) {
    MemoryView<T> data = settled(items);
    Layout layout = Layouts.strided(offset, shape, strides, data.size());
    return new Grid<>(data, layout, /* closes= */ false);
  }

  public static <T> NdArray<T> allocate(StreamPolicy policy, DType<T> type, long[] shape) {
    Layout layout = Layouts.rowMajor(shape);
    return Grid.owning((MemoryView<T>) policy.allocate(type, layout.size()), layout);
  }

  private static <T> MemoryView<T> settled(MutableVec<T> items) {
    return ((MemoryView<T>) requireNonNull(items, "items")).settled();
  }
}
