package dev.upsweep.cuda.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.DriverException;
import dev.upsweep.spi.DeviceModule;
import dev.upsweep.spi.Marker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A user's PTX or cubin, loaded by the driver. */
final class CudaModule implements DeviceModule {
  private final CudaBackend backend;
  private final Driver driver;
  private final String name;
  private final Map<String, List<Parameter>> kernels;
  private final boolean prints;
  private final long handle;
  private final Map<String, Long> functions = new HashMap<>();
  private final Map<String, Integer> sharedLimits = new HashMap<>();

  CudaModule(CudaBackend backend, String name, byte[] image) {
    this.backend = backend;
    this.name = name;
    driver = backend.driver();
    // Tools that embed PTX end it with a NUL.
    String text = new String(image, UTF_8).replaceFirst("\0\\z", "");
    prints = text.contains("vprintf");
    String refusal = "the driver refused " + name;
    if (text.startsWith(CubinKernels.MAGIC)) {
      kernels = CubinKernels.read(name, image);
      handle = blamingTheCaller(refusal, () -> driver.loadModule(image));
    } else if (text.contains(".version") && text.indexOf(0) < 0) {
      handle = blamingTheCaller(refusal, () -> driver.loadPtx(text, Driver.FULL_OPTIMIZATION));
      kernels = PtxKernels.read(text);
    } else {
      throw new IllegalArgumentException(
          name + " is neither PTX nor a cubin: compile it with nvcc -ptx or -cubin");
    }
    backend.resources().add(this, () -> driver.unloadModule(handle));
  }

  @Override
  public List<Parameter> parameters(String kernel) {
    List<Parameter> parameters = kernels.get(kernel);
    if (parameters == null) {
      throw new IllegalArgumentException(
          "%s has no kernel %s. Its kernels are %s; extern \"C\" keeps a name plain."
              .formatted(name, kernel, kernels.keySet()));
    }
    return parameters;
  }

  @Override
  public void launch(String kernel, Shape shape, long[] arguments, long stream) {
    int shared = shape.sharedBytes();
    if (shared > driver.info().maxSharedBytes()) {
      throw new IllegalArgumentException(
          "a block on %s has at most %s shared bytes, not %s"
              .formatted(backend.name(), driver.info().maxSharedBytes(), shared));
    }
    long function = functions.computeIfAbsent(kernel, key -> driver.function(handle, key));
    try {
      if (shared > sharedLimits.getOrDefault(kernel, 0)) {
        driver.allowSharedBytes(function, shared);
        sharedLimits.put(kernel, shared);
      }
      driver.launchGrid(function, shape, stream, arguments);
    } catch (DriverException e) {
      throw blamed(
          "%s cannot run in blocks of %s threads with %s shared bytes"
              .formatted(kernel, shape.block(), shared),
          e);
    }
    Activity.launched(backend.driver(), kernel, shape.grid().count(), (int) shape.block().count());
    if (prints) {
      // The driver prints at a wait of its own, and markers are only polled.
      driver.synchronizeStream(stream);
    }
  }

  private static long blamingTheCaller(String refusal, Supplier<Long> load) {
    try {
      return load.get();
    } catch (DriverException e) {
      throw blamed(refusal, e);
    }
  }

  private static RuntimeException blamed(String refusal, DriverException error) {
    return error.isRefusal()
        ? new IllegalArgumentException(refusal + ": " + error.reason())
        : error;
  }

  @Override
  public void free(List<Marker> uses) {
    backend.resources().releaseAfter(this, uses);
  }
}
