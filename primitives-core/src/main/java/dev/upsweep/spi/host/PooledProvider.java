package dev.upsweep.spi.host;

import dev.upsweep.spi.Backend;
import dev.upsweep.spi.BackendProvider;
import java.util.concurrent.ForkJoinPool;

/** A kind of backend that can run on threads of the user's. */
public interface PooledProvider extends BackendProvider {
  Backend open(ForkJoinPool pool);

  /** The threads of the common pool, and the caller's, for which that leaves a core. */
  static int commonThreads() {
    return Math.min(
        ForkJoinPool.getCommonPoolParallelism() + 1, Runtime.getRuntime().availableProcessors());
  }
}
