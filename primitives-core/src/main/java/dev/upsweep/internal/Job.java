package dev.upsweep.internal;

import dev.upsweep.spi.Marker;
import dev.upsweep.spi.host.Finished;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One queued command, and the commands whose failure would spoil its results: itself and those that
 * its inputs came from. Commands that cannot fail, or are known not to have, are left out.
 */
public final class Job implements Queued {
  /** What memory that no command has written is waiting for. */
  static final Job NONE = finished(null);

  /** Stands for a recorded command, and for the results that a replay has yet to fill. */
  static final Job UNREPLAYED =
      finished(
          new IllegalStateException("a recorded call has no result until its graph is replayed"));

  // One failure is raised; more are carried along so that reading it marks them as read too. A
  // comparator may fail in every pass of a merge sort.
  private static final int MAX_KNOWN_FAILURES = 64;

  /** A command that may fail. */
  static final class Suspect {
    private final Marker marker;
    private volatile boolean read;

    Suspect(Marker marker) {
      this.marker = marker;
    }

    boolean isCleared() {
      return marker.isSettled() && marker.failure() == null;
    }

    boolean isSettled() {
      return marker.isSettled();
    }

    boolean isRead() {
      return read;
    }

    /** Waits for the command, and takes its failure as seen. */
    @Nullable RuntimeException read() {
      marker.await();
      read = true;
      return marker.failure();
    }
  }

  private final Marker marker;
  private final List<Suspect> suspects;

  Job(Marker marker, List<Suspect> suspects) {
    this.marker = marker;
    this.suspects = suspects;
  }

  private static Job finished(@Nullable RuntimeException failure) {
    return new Job(
        new Finished(Device.HEAP.backend().defaultStream(), new long[0], failure), List.of());
  }

  /** Those of both lists that still matter, the first list's first. */
  static List<Suspect> union(List<Suspect> first, List<Suspect> second) {
    if (second.isEmpty()) {
      return first;
    }
    if (first.isEmpty() && second.size() == 1) {
      return second.get(0).isCleared() ? first : second;
    }
    Set<Suspect> all = new LinkedHashSet<>(first);
    all.addAll(second);
    List<Suspect> open = new ArrayList<>(all.size());
    int failed = 0;
    for (Suspect suspect : all) {
      if (!suspect.isSettled() || (!suspect.isCleared() && failed++ < MAX_KNOWN_FAILURES)) {
        open.add(suspect);
      }
    }
    return open;
  }

  Marker marker() {
    return marker;
  }

  List<Suspect> suspects() {
    return suspects;
  }

  @Override
  public List<Job> jobs() {
    return List.of(this);
  }

  /** Whether it is known, without waiting, to have succeeded. */
  boolean hasSucceeded() {
    for (Suspect suspect : suspects) {
      if (!suspect.isCleared()) {
        return false;
      }
    }
    return marker.isSettled() && marker.failure() == null;
  }

  /** Waits for it and for its suspects, without reading any failure. */
  void settle() {
    marker.await();
    suspects.forEach(suspect -> suspect.marker.await());
  }

  /** Waits for them all, and throws the first failure. The others count as read too. */
  static void joinAll(List<Job> jobs) {
    RuntimeException first = null;
    for (Job job : jobs) {
      RuntimeException failure = job.read();
      first = first != null ? first : failure;
    }
    if (first != null) {
      throw first;
    }
  }

  /** Waits, and throws the earliest failure. */
  void join() {
    RuntimeException failure = read();
    if (failure != null) {
      throw failure;
    }
  }

  /** Takes its failures as seen, if one of them is of the kind that the caller is being given. */
  void readIfSpoiledBy(RuntimeException raised) {
    settle();
    if (suspects.stream()
        .anyMatch(suspect -> raised.getClass().isInstance(suspect.marker.failure()))) {
      suspects.forEach(Suspect::read);
    }
  }

  private @Nullable RuntimeException read() {
    marker.await();
    RuntimeException failure = null;
    for (Suspect suspect : suspects) {
      RuntimeException found = suspect.read();
      failure = failure != null ? failure : found;
    }
    return failure != null ? failure : marker.failure();
  }

  /** A future of what {@code next} gives or throws, once this job is done. */
  <T> CompletableFuture<T> then(Supplier<T> next) {
    CompletableFuture<T> future = new CompletableFuture<>();
    marker.whenDone(
        () -> {
          try {
            future.complete(next.get());
          } catch (RuntimeException | Error failure) {
            future.completeExceptionally(failure);
          }
        });
    return future;
  }
}
