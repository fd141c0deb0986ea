package dev.upsweep.cuda.runtime;

import dev.upsweep.Allocator;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.IdleDriver;
import dev.upsweep.cuda.memory.HostTransfer;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.InteropSupport;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One GPU: the parts of its runtime, put together and taken apart. */
public final class CudaBackend implements Backend {
  private final Driver driver;
  private final Executor callbacks;
  private final String name;
  private final Health health;
  private final Cleanup cleanup;
  private final Resources resources;
  private final CudaMemory memory;
  private final HostTransfer transfer;
  private final Kernels kernels;
  private final GeneratedKernels generatedKernels;
  private final Mailboxes mailboxes;
  private final Pool<Long> events;
  private final Pool<Long> timingEvents;
  private final Pool<TileTotals> tileTotals;
  private final StreamRoster roster = new StreamRoster();
  private final Watcher watcher = new Watcher();
  private final Object deviceWaits = new Object();
  private final CudaStream defaultStream;
  private final CudaStream readStream;

  /** One whose settings are {@link CompilerSettings#REPEATABLE}. */
  public CudaBackend(Driver driver) {
    this(driver, CompilerSettings.REPEATABLE);
  }

  /** Takes over the driver, which it closes if it fails. */
  public CudaBackend(Driver driver, CompilerSettings settings) {
    this(driver, new Callbacks(), settings);
  }

  CudaBackend(Driver driver, Executor callbacks) {
    this(driver, callbacks, CompilerSettings.REPEATABLE);
  }

  private CudaBackend(Driver driver, Executor callbacks, CompilerSettings settings) {
    this.driver = driver;
    this.callbacks = callbacks;
    name = "cuda:" + driver.info().ordinal();
    health = new Health(name);
    cleanup = new Cleanup(health);
    resources = new Resources(cleanup, callbacks);
    try {
      memory = new CudaMemory(driver, health, resources);
      transfer = new HostTransfer(driver);
      kernels = new Kernels(driver);
      generatedKernels =
          new GeneratedKernels(
              driver, health, memory, new Resources(cleanup, callbacks), roster, settings);
      mailboxes = new Mailboxes(driver, memory, cleanup);
      events = new Pool<>(() -> driver.createEvent(/* timing= */ false), driver::destroyEvent);
      timingEvents = new Pool<>(() -> driver.createEvent(/* timing= */ true), driver::destroyEvent);
      tileTotals =
          new Pool<>(
              () ->
                  new TileTotals(
                      memory.allocateLasting(TileTotals.bytes(TileTotals.STANDING_SLOTS))),
              totals -> driver.free(totals.address()));
      defaultStream = newStream();
      readStream = newStream();
      watcher.start(name);
    } catch (RuntimeException | Error e) {
      resources.close();
      cleanup.run(driver::close);
      throw e;
    }
  }

  /** One for an application, which is likely to compile a kernel soon. */
  public static CudaBackend withCompilerStarted(Driver driver, CompilerSettings settings) {
    CudaBackend backend = new CudaBackend(driver, settings);
    backend.generatedKernels.startCompiler();
    return backend;
  }

  /** One that runs nothing, and of whose launches and compilations nobody is told. */
  public static CudaBackend idle() {
    return new CudaBackend(new IdleDriver.Unobserved());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isHost() {
    return false;
  }

  @Override
  public CudaMemory memory() {
    return memory;
  }

  @Override
  public CudaStream defaultStream() {
    return defaultStream;
  }

  @Override
  public CudaStream readStream() {
    return readStream;
  }

  @Override
  public CudaStream newStream() {
    return health.guard(() -> new CudaStream(this, driver.createStream(), /* owned= */ true));
  }

  @Override
  public Recording record(List<Command> commands, @Nullable Allocator allocator) {
    CudaStream stream = newStream();
    try {
      return health.guard(() -> CudaGraph.record(this, stream, commands, allocator));
    } finally {
      stream.close();
    }
  }

  @Override
  public InteropSupport interop() {
    return new CudaInterop(this);
  }

  @Override
  public void synchronize() {
    excludingDeviceWaits(() -> health.run(driver::synchronize));
  }

  @Override
  public void awaitTunedKernels() {
    generatedKernels.awaitTuned();
  }

  /** A wait for the whole device would spoil a capture. */
  void excludingDeviceWaits(Runnable work) {
    synchronized (deviceWaits) {
      work.run();
    }
  }

  @Override
  public void close() {
    health.close();
    watcher.stop();
    health.awaitNoVisitors();
    // All work is done, but printed lines need a wait. One for the device would spoil a capture.
    cleanup.run(() -> driver.synchronizeStream(readStream.share()));
    resources.close();
    cleanup.run(transfer::close);
    cleanup.run(memory::close);
    tileTotals.close(cleanup);
    mailboxes.close();
    events.close(cleanup);
    timingEvents.close(cleanup);
    generatedKernels.close();
    kernels.close(cleanup);
    cleanup.run(driver::close);
    if (callbacks instanceof Callbacks own) {
      own.close();
    }
  }

  Driver driver() {
    return driver;
  }

  Health health() {
    return health;
  }

  Cleanup cleanup() {
    return cleanup;
  }

  Resources resources() {
    return resources;
  }

  HostTransfer transfer() {
    return transfer;
  }

  Kernels kernels() {
    return kernels;
  }

  GeneratedKernels generatedKernels() {
    return generatedKernels;
  }

  StreamRoster roster() {
    return roster;
  }

  Mailboxes mailboxes() {
    return mailboxes;
  }

  Pool<Long> events() {
    return events;
  }

  Pool<Long> timingEvents() {
    return timingEvents;
  }

  Pool<TileTotals> tileTotals() {
    return tileTotals;
  }

  Watcher watcher() {
    return watcher;
  }

  Executor callbacks() {
    return callbacks;
  }
}
