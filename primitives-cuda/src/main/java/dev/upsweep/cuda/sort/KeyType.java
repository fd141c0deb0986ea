package dev.upsweep.cuda.sort;

/** How the radix sort reads a key's bits. */
public enum KeyType {
  U32,
  I32,
  F32,
  U64,
  I64,
  F64;

  public int bytes() {
    return switch (this) {
      case U32, I32, F32 -> Integer.BYTES;
      case U64, I64, F64 -> Long.BYTES;
    };
  }

  /** Below this many items, finishing in shared memory saves less than its launches cost. */
  long fewestToFinish() {
    return bytes() == Integer.BYTES ? 1 << 23 : 1 << 19;
  }

  /** The kernels' {@code floating} parameter. */
  public long floating() {
    return this == F32 || this == F64 ? 1 : 0;
  }

  /** The bits to invert so that keys, floats once encoded, sort as ascending unsigned integers. */
  public long flip(boolean descending) {
    long sign = this == I32 || this == I64 ? 1L << (bytes() * Byte.SIZE - 1) : 0;
    return descending ? ~sign : sign;
  }
}
