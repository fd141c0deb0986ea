package dev.upsweep;

import java.util.NoSuchElementException;

/**
 * The reductions of {@link GpuArrays} that stay on the calling thread. A stream is as fast only
 * until a program uses several kinds, and then about fifteen times slower.
 */
final class PlainFolds {
  private PlainFolds() {}

  static int sum(int[] a) {
    int sum = 0;
    for (int x : a) {
      sum += x;
    }
    return sum;
  }

  static long sum(long[] a) {
    long sum = 0;
    for (long x : a) {
      sum += x;
    }
    return sum;
  }

  static int min(int[] a) {
    int least = a[first(a.length)];
    for (int x : a) {
      least = Math.min(least, x);
    }
    return least;
  }

  static long min(long[] a) {
    long least = a[first(a.length)];
    for (long x : a) {
      least = Math.min(least, x);
    }
    return least;
  }

  static float min(float[] a) {
    float least = a[first(a.length)];
    for (float x : a) {
      least = Math.min(least, x);
    }
    return least;
  }

  static double min(double[] a) {
    double least = a[first(a.length)];
    for (double x : a) {
      least = Math.min(least, x);
    }
    return least;
  }

  static int max(int[] a) {
    int most = a[first(a.length)];
    for (int x : a) {
      most = Math.max(most, x);
    }
    return most;
  }

  static long max(long[] a) {
    long most = a[first(a.length)];
    for (long x : a) {
      most = Math.max(most, x);
    }
    return most;
  }

  static float max(float[] a) {
    float most = a[first(a.length)];
    for (float x : a) {
      most = Math.max(most, x);
    }
    return most;
  }

  static double max(double[] a) {
    double most = a[first(a.length)];
    for (double x : a) {
      most = Math.max(most, x);
    }
    return most;
  }

  private static int first(int length) {
    if (length == 0) {
      throw new NoSuchElementException("the array is empty");
    }
    return 0;
  }
}
