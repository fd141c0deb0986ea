package dev.upsweep.spi;

import java.util.List;

/** A user's kernels, loaded on a device. For one thread at a time. */
public interface DeviceModule {
  record Dimensions(int x, int y, int z) {
    public long count() {
      return (long) x * y * z;
    }

    @Override
    public String toString() {
      return x + " x " + y + " x " + z;
    }
  }

  record Shape(Dimensions grid, Dimensions block, int sharedBytes) {}

  /** What is known of a parameter's type besides its size. A pointer is an integer. */
  enum Sort {
    INTEGER,
    FLOATING,
    UNKNOWN
  }

  record Parameter(int bytes, Sort sort) {}

  /** Refuses a name that is no kernel's. */
  List<Parameter> parameters(String kernel);

  /** Queues a kernel on a {@code CUstream}, with each argument in the low bytes of a word. */
  void launch(String kernel, Shape shape, long[] arguments, long stream);

  /** Unloads it once these commands are done. */
  void free(List<Marker> uses);
}
