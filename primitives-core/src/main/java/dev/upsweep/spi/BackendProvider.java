package dev.upsweep.spi;

import java.util.Optional;
import java.util.function.Supplier;

/** A kind of backend, found by {@link java.util.ServiceLoader}. */
public interface BackendProvider {
  /** Such as "cuda". */
  String name();

  /** Throws {@link dev.upsweep.PolicyUnavailableException}, saying why, if there are none. */
  int deviceCount();

  /** Throws {@link dev.upsweep.PolicyUnavailableException}, saying why, if it cannot be used. */
  Backend open(int device);

  /**
   * If opening will take long, a maker of backends that plan commands and run none, on which the
   * JVM can be warmed meanwhile.
   */
  default Optional<Supplier<Backend>> idleBackends() {
    return Optional.empty();
  }
}
