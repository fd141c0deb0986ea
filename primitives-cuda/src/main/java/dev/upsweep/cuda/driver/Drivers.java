package dev.upsweep.cuda.driver;

import dev.upsweep.PolicyUnavailableException;

/** Finds this machine's GPUs and opens them. */
public final class Drivers {
  /** Its first use starts the driver. */
  private static final class Started {
    static final Diagnosis MACHINE = new Diagnosis(new JCudaBinding.Machine());
  }

  private Drivers() {}

  /** A guess that starts nothing. It knows only of Linux's devices. */
  public static boolean seemsToHaveGpu() {
    return TrialLoad.hasDevice();
  }

  /**
   * Returns how many devices the driver sees: at least one.
   *
   * @throws PolicyUnavailableException if the platform is unsupported, or has no driver or no GPU
   */
  public static int deviceCount() {
    return Started.MACHINE.deviceCount();
  }

  /**
   * Retains a device's primary context until the result is closed.
   *
   * @param requiredCudaVersion the toolkit that built the kernels, as CUDA writes it: 13000 for
   *     13.0
   * @throws PolicyUnavailableException as {@link #deviceCount} does, and if there is no such device
   *     or the card or the driver is too old
   */
  public static Driver open(int device, int requiredCudaVersion) {
    return Started.MACHINE.open(device, requiredCudaVersion);
  }
}
