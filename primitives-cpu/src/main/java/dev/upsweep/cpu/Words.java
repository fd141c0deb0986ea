package dev.upsweep.cpu;

import dev.upsweep.spi.Column;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.HostBuffer;
import java.util.Arrays;

/** The stored bits of one leaf of some items: in longs if they fill one, and otherwise in ints. */
final class Words {
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};

  final boolean isWide;
  final int[] ints;
  final long[] longs;

  Words(Storage type, int capacity) {
    isWide = isWide(type);
    ints = isWide ? NO_INTS : new int[capacity];
    longs = isWide ? new long[capacity] : NO_LONGS;
  }

  static boolean isWide(Storage type) {
    return type.bytes() == Long.BYTES;
  }

  long get(int i) {
    return isWide ? longs[i] : Integer.toUnsignedLong(ints[i]);
  }

  void set(int i, long bits) {
    if (isWide) {
      longs[i] = bits;
    } else {
      ints[i] = (int) bits;
    }
  }

  void fill(int count, long bits) {
    if (isWide) {
      Arrays.fill(longs, 0, count, bits);
    } else {
      Arrays.fill(ints, 0, count, (int) bits);
    }
  }

  void copy(int from, Words target, int at, int count) {
    System.arraycopy(isWide ? longs : ints, from, isWide ? target.longs : target.ints, at, count);
  }

  /** Takes the source's items at these positions. */
  void pick(Words source, int[] positions, int count) {
    for (int i = 0; i < count; i++) {
      set(i, source.get(positions[i]));
    }
  }

  /** Takes the source's items whose mark, 0 or 1, is 1. It needs room for all. */
  void pack(Words source, int[] marks, int count) {
    int kept = 0;
    if (isWide) {
      for (int i = 0; i < count; kept += marks[i++]) {
        longs[kept] = source.longs[i];
      }
    } else {
      for (int i = 0; i < count; kept += marks[i++]) {
        ints[kept] = source.ints[i];
      }
    }
  }

  void load(Column column, long first, int count) {
    HostBuffer buffer = (HostBuffer) column.buffer();
    long stride = column.stride();
    long start = column.offset() + first * stride;
    if (stride != 1) {
      for (int i = 0; i < count; i++) {
        set(i, buffer.get(start + i * stride));
      }
    } else if (isWide) {
      buffer.read(start, longs, 0, count);
    } else {
      buffer.read(start, ints, 0, count);
    }
  }

  void store(int from, Column column, long first, int count) {
    HostBuffer buffer = (HostBuffer) column.buffer();
    long stride = column.stride();
    long start = column.offset() + first * stride;
    if (stride != 1) {
      for (int i = 0; i < count; i++) {
        buffer.set(start + i * stride, get(from + i));
      }
    } else if (isWide) {
      buffer.write(start, longs, from, count);
    } else {
      buffer.write(start, ints, from, count);
    }
  }
}
