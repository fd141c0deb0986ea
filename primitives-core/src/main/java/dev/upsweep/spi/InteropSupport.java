package dev.upsweep.spi;

import dev.upsweep.Allocator;

/** What a CUDA backend shares with other code in the process. */
public interface InteropSupport {
  long LEGACY_STREAM = 1;
  long PER_THREAD_STREAM = 2;

  /**
   * Other code's memory, which is checked to be there. {@code release} stands in for freeing it.
   */
  Buffer wrap(long address, long bytes, Runnable release);

  /** Loads PTX or a cubin, which errors call by {@code name}. */
  DeviceModule load(String name, byte[] image);

  Stream stream(long handle);

  long handle(Stream stream);

  Allocator defaultAllocator();
}
