package dev.upsweep.cuda.runtime;

import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.launch.Gpu;
import org.jspecify.annotations.Nullable;

/**
 * The memory in which a launch's tiles exchange totals: counters, and then slots. A stream keeps
 * one and tells launches apart by an epoch, so that nothing has to be cleared between them. Threads
 * that share the stream may launch in any order of their epochs.
 */
final class TileTotals {
  /** A stream's own has this many slots, 1 MiB: enough for 2^28 items of most types. */
  static final long STANDING_SLOTS = 1 << 17;

  private static final long LAST_EPOCH = 0xffffffffL;

  private final long address;
  private long epoch;

  TileTotals(long address) {
    this.address = address;
  }

  /** Each level of the tree has a 32nd of the nodes below it, rounded up. */
  static long slots(long tiles, int words) {
    return (tiles + tiles / 16 + 16) * words;
  }

  static long bytes(long slots) {
    return counterBytes(slots) + slots * Long.BYTES;
  }

  private static long counterBytes(long slots) {
    return (slots / 32 + 8) * Long.BYTES;
  }

  /** A launch's view of memory that has just been cleared. */
  static Gpu.Workspace at(long address, long slots, long epoch) {
    return new Gpu.Workspace(address, address + counterBytes(slots), epoch);
  }

  long address() {
    return address;
  }

  /** The same memory for a new owner, which will clear it on its own stream. */
  TileTotals forAnotherStream() {
    epoch = 0;
    return this;
  }

  /** The next launch's view, for one stream at a time; null once the epochs have run out. */
  Gpu.@Nullable Workspace next(Driver driver, long stream) {
    if (epoch == 0) {
      driver.memset(address, (byte) 0, bytes(STANDING_SLOTS), stream);
    }
    return epoch == LAST_EPOCH ? null : at(address, STANDING_SLOTS, ++epoch);
  }
}
