package dev.upsweep.internal;

import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.host.ChunkedBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/**
 * Host memory for one streamed call's results and sorted runs: the Java heap while a quarter of it
 * stays free, and after that mapped temporary files. The collector frees both.
 */
final class HostStore {
  // So large that the collector does not copy it, and with its header a whole number of regions.
  private static final int HEAP_PIECE_BYTES = (64 << 20) - 64;

  /** So little is not worth a collection, or a file. */
  private static final int ALWAYS_ON_HEAP = 64 << 10;

  private static final int UNMAP_WAITS = 100;
  private static final long UNMAP_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private boolean spills;
  // A mapped file takes its space only as it is written, so the file system cannot be asked twice.
  private long diskBytes;
  private long reserved;

  Node allocate(ElementType type, long size) {
    int itemBytes = type.dtype().bytes();
    long bytes = size > Long.MAX_VALUE / itemBytes ? Long.MAX_VALUE : size * itemBytes;
    if (bytes <= ALWAYS_ON_HEAP) {
      return vector(type, size, HostStore::onHeap);
    }
    if (!spills && heapHolds(bytes)) {
      try {
        return vector(type, size, HostStore::onHeap);
      } catch (OutOfMemoryError divided) {
        // The room is in several generations or regions, or another thread has taken it.
      }
    }
    reserveDisk(bytes);
    return vector(type, size, HostStore::inFile);
  }

  private static Node vector(ElementType type, long size, LongFunction<ByteBuffer[]> memory) {
    Node pieces =
        HostVectors.of(
            type,
            size,
            leaf -> {
              Storage storage = type.leaves().get(leaf);
              return new ChunkedBuffer(storage, memory.apply(size * storage.bytes()));
            });
    // Bare, they would be taken to share memory with any buffer of the caller's.
    return HostVectors.spliced(type, List.of(pieces));
  }

  private static boolean heapHolds(long bytes) {
    long most = Runtime.getRuntime().maxMemory() / 4 * 3;
    if (bytes <= most && bytes > most - heapInUse()) {
      System.gc();
    }
    return bytes <= most - heapInUse();
  }

  private static long heapInUse() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  // In parallel, since one thread clears memory more slowly than a transfer fills it.
  private static ByteBuffer[] onHeap(long bytes) {
    ByteBuffer[] pieces = new ByteBuffer[(int) (bytes / HEAP_PIECE_BYTES) + 1];
    Arrays.parallelSetAll(
        pieces,
        i ->
            ByteBuffer.allocate(
                (int) Math.min(HEAP_PIECE_BYTES, bytes - (long) i * HEAP_PIECE_BYTES)));
    return pieces;
  }

  private void reserveDisk(long bytes) {
    if (!spills) {
      spills = true;
      diskBytes = folder().toFile().getUsableSpace();
    }
    if (bytes > diskBytes) {
      reclaimDisk(bytes);
    }
    if (bytes > diskBytes) {
      throw new OutOfDeviceMemoryException(
          "The call does not fit the device, and streaming it needs %d more bytes on the host. They fit neither a Java heap of %d nor the %d that are left in %s. Raise -Xmx, or set java.io.tmpdir."
              .formatted(bytes, Runtime.getRuntime().maxMemory(), diskBytes, folder()));
    }
    diskBytes -= bytes;
    reserved += bytes;
  }

  /** Earlier calls' files keep their space until the collector's own thread has unmapped them. */
  private void reclaimDisk(long bytes) {
    if (bytes > folder().toFile().getTotalSpace() - reserved) {
      return;
    }
    System.gc();
    for (int wait = 0; wait < UNMAP_WAITS && bytes > diskBytes; wait++) {
      LockSupport.parkNanos(UNMAP_WAIT_NANOS);
      diskBytes = Math.max(diskBytes, folder().toFile().getUsableSpace() - reserved);
    }
  }

  private static Path folder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** An interrupt closes the channel, but whether it ends the call is for the caller to say. */
  private static ByteBuffer[] inFile(long bytes) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return mapTemporaryFile(bytes);
        } catch (ClosedByInterruptException closed) {
          interrupted |= Thread.interrupted();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot map a temporary file of %d bytes in %s".formatted(bytes, folder()), e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static ByteBuffer[] mapTemporaryFile(long bytes) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile(folder(), "upsweep", ".bin"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return Mappings.pieces(file, FileChannel.MapMode.READ_WRITE, bytes);
    }
  }
}
