package dev.upsweep.internal.policy;

import dev.upsweep.DeviceException;
import dev.upsweep.Policy;
import dev.upsweep.PolicyUnavailableException;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.RecordMethodCaches;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.memory.Reclaimer;
import dev.upsweep.internal.memory.Services;
import dev.upsweep.internal.memory.UnreadFailures;
import dev.upsweep.internal.memory.Verification;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.BackendProvider;
import dev.upsweep.spi.Verifier;
import dev.upsweep.spi.host.PooledProvider;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the backends, opens each device once, and makes the automatic choice. */
public final class Backends {
  private static final String CUDA = "cuda";
  private static final String CPU = "cpu";
  private static final String REFERENCE = "reference";
  private static final int CORES_WITH_SOME_TO_SPARE = 4;
  private static final Pattern CUDA_NAME = Pattern.compile("cuda(?::(\\d{1,9}))?");

  private record Opened(Device device, Policy policy) {}

  private static final Map<String, BackendProvider> PROVIDERS =
      Services.load(
              BackendProvider.class,
              "dev.upsweep.cuda.CudaProvider",
              "dev.upsweep.cpu.CpuProvider",
              "dev.upsweep.reference.ReferenceProvider")
          .stream()
          .collect(
              Collectors.toMap(
                  BackendProvider::name, provider -> provider, (first, second) -> first));
  // Not by a record, whose first hashCode takes tens of milliseconds to link.
  private static final Map<String, Opened> OPEN = new ConcurrentHashMap<>();
  private static final AtomicReference<@Nullable WarmUp> WARM_UP = new AtomicReference<>();
  private static volatile boolean autoFellBack;

  private Backends() {}

  public static Policy policy(String provider, int device) {
    Extent.notNegative(device, "a device number");
    return OPEN.computeIfAbsent(
            provider + ":" + device,
            key -> {
              // First, so that a missing testkit leaves no backend open.
              Verifier verifier = Verification.requested();
              Device opened = new Device(open(provider(provider), device), verifier);
              return new Opened(opened, BasePolicy.of(opened));
            })
        .policy();
  }

  private static Backend open(BackendProvider provider, int device) {
    WarmUp warmUp = provider.idleBackends().map(WarmUp::new).orElse(null);
    if (warmUp == null || !WARM_UP.compareAndSet(null, warmUp)) {
      return provider.open(device);
    }
    warmUp.start();
    boolean goesOn = false;
    try {
      Backend backend = provider.open(device);
      goesOn = Runtime.getRuntime().availableProcessors() >= CORES_WITH_SOME_TO_SPARE;
      return backend;
    } finally {
      if (!goesOn) {
        warmUp.stop();
      }
    }
  }

  /** For a caller who insists on a GPU, and so may not know of the automatic choice. */
  public static Policy cuda(int device) {
    try {
      return policy(CUDA, device);
    } catch (PolicyUnavailableException e) {
      throw new PolicyUnavailableException(
          e.getMessage() + " Policy.auto() uses the CPU where it cannot use a GPU.", e.getCause());
    }
  }

  public static Policy cpu(ForkJoinPool pool) {
    Objects.requireNonNull(pool, "pool");
    return BasePolicy.of(new Device(((PooledProvider) provider(CPU)).open(pool)));
  }

  public static boolean hasCpu() {
    return PROVIDERS.containsKey(CPU);
  }

  private static BackendProvider provider(String name) {
    BackendProvider provider = PROVIDERS.get(name);
    if (provider == null) {
      throw new PolicyUnavailableException(
          "The %s backend is not on the class path or module path. Depend on dev.upsweep:primitives-all."
              .formatted(name));
    }
    return provider;
  }

  public static Policy auto() {
    String chosen = System.getProperty("upsweep.policy", System.getenv("UPSWEEP_POLICY"));
    if (chosen != null && !chosen.isBlank() && !chosen.strip().equalsIgnoreCase("auto")) {
      return named(chosen.strip().toLowerCase(Locale.ROOT));
    }
    if (!autoFellBack) {
      try {
        return policy(CUDA, 0);
      } catch (DeviceException e) {
        fallBack(e);
      }
    }
    return policy(hasCpu() ? CPU : REFERENCE, 0);
  }

  private static synchronized void fallBack(DeviceException reason) {
    if (!autoFellBack) {
      autoFellBack = true;
      System.getLogger("dev.upsweep")
          .log(
              Level.INFO,
              (hasCpu() ? "Using the CPU. " : "Using the CPU reference. ") + reason.getMessage());
    }
  }

  private static Policy named(String name) {
    Matcher cuda = CUDA_NAME.matcher(name);
    if (cuda.matches()) {
      return policy(CUDA, cuda.group(1) == null ? 0 : Integer.parseInt(cuda.group(1)));
    }
    if (!name.equals(CPU) && !name.equals(REFERENCE)) {
      throw new IllegalArgumentException(
          "upsweep.policy or UPSWEEP_POLICY is \"%s\"; it must be auto, cuda, cuda:N, cpu or reference"
              .formatted(name));
    }
    return policy(name, 0);
  }

  public static List<Policy> available() {
    List<Policy> policies = new ArrayList<>();
    for (String name : List.of(CUDA, CPU, REFERENCE)) {
      int devices = ifUsable(() -> provider(name).deviceCount()).orElse(0);
      IntStream.range(0, devices)
          .forEach(device -> ifUsable(() -> policy(name, device)).ifPresent(policies::add));
    }
    return List.copyOf(policies);
  }

  private static <T> Optional<T> ifUsable(Supplier<T> attempt) {
    try {
      return Optional.of(attempt.get());
    } catch (DeviceException e) {
      System.getLogger("dev.upsweep").log(Level.DEBUG, "A backend is not available", e);
      return Optional.empty();
    }
  }

  public static void shutdown() {
    WarmUp warmUp = WARM_UP.get();
    if (warmUp != null) {
      warmUp.stop();
      warmUp.awaitEnd();
    }
    for (Map.Entry<String, Opened> entry : Map.copyOf(OPEN).entrySet()) {
      Device device = entry.getValue().device();
      if (!device.isHost() && OPEN.remove(entry.getKey()) != null) {
        device.shutDown();
      }
    }
    UnreadFailures.logAll();
    Reclaimer.stop();
    RecordMethodCaches.evict();
  }
}
