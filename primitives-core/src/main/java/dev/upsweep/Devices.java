package dev.upsweep;

import dev.upsweep.internal.policy.Backends;
import dev.upsweep.internal.policy.BasePolicy;

/**
 * Acts on whole devices.
 *
 * <pre>{@code
 * Policy p = Policy.auto();
 * try (Scalar<Long> sum = Reduce.sum(p, Vec.range(1_000))) {
 *   Devices.synchronize(p);
 *   System.out.println(sum.isDone());
 * }
 * }</pre>
 *
 * <p>Prints:
 *
 * <pre>{@code
 * true
 * }</pre>
 */
public final class Devices {
  private Devices() {}

  /** Waits for every stream of the policy's device, those of other libraries too. */
  public static void synchronize(Policy p) {
    BasePolicy.context(p).backend().synchronize();
  }

  /**
   * Waits until the calls made so far have their tuned kernels. On a GPU a new lambda first runs in
   * a kernel that is quick to compile, with the same results, while the tuned one is compiled in
   * the background. A server or a benchmark makes each of its calls once, and then calls this.
   *
   * <p>It also compiles, in a way that holds up other threads' launches, a faster form of the
   * kernels that divide, or call {@code sin} or its kin.
   */
  public static void awaitTunedKernels(Policy p) {
    BasePolicy.context(p).backend().awaitTunedKernels();
  }

  /**
   * Waits for queued work, closes every vector on a GPU and releases all that the library holds
   * there. GPU policies from before refuse work from then on, on any thread, and {@link
   * Policy#cuda()} starts afresh. It also ends the library's threads, so an application that holds
   * the library can be unloaded. CPU policies and their vectors stay usable. A program that is
   * exiting need not call it.
   */
  public static void shutdown() {
    Backends.shutdown();
  }
}
