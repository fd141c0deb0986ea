package dev.upsweep.cuda;

import dev.upsweep.PolicyUnavailableException;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.Drivers;
import dev.upsweep.cuda.runtime.CompilerSettings;
import dev.upsweep.cuda.runtime.CudaBackend;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.BackendProvider;
import java.util.Optional;
import java.util.function.Supplier;

/** Opens this machine's GPUs. */
public final class CudaProvider implements BackendProvider {
  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public int deviceCount() {
    return Drivers.deviceCount();
  }

  @Override
  public Backend open(int device) {
    CompilerSettings settings = CompilerSettings.ofThisJvm();
    Driver driver = Drivers.open(device, KernelCatalog.cudaVersion());
    if (!KernelCatalog.isBuilt()) {
      driver.close();
      throw new PolicyUnavailableException(
          "This build has no GPU kernels, because nvcc was not found. Put nvcc on the PATH and build again, or use ./run, which can install it.");
    }
    return CudaBackend.withCompilerStarted(driver, settings);
  }

  @Override
  public Optional<Supplier<Backend>> idleBackends() {
    return Drivers.seemsToHaveGpu() ? Optional.of(CudaBackend::idle) : Optional.empty();
  }
}
