package dev.upsweep.cuda.memory;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool's queue whose threads stay awake for a moment before they wait. Transfers come in runs,
 * and waking a dozen threads takes as long as copying many megabytes.
 */
final class LingeringQueue extends LinkedBlockingQueue<Runnable> {
  private static final long serialVersionUID = 1L;
  private static final long LINGER_NANOS = 1_000_000;

  @Override
  @SuppressWarnings("ThreadPriorityCheck")
  public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
    for (long start = System.nanoTime(); System.nanoTime() - start < LINGER_NANOS; Thread.yield()) {
      Runnable task = poll();
      if (task != null) {
        return task;
      }
    }
    return super.poll(timeout, unit);
  }
}
