package dev.upsweep.cuda.runtime;

import dev.upsweep.Compilation;
import dev.upsweep.Launch;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.IdleDriver;
import dev.upsweep.spi.Listeners;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** Reports launches and compilations to the log, to listeners and to Flight Recorder. */
final class Activity {
  static final Logger LOG = System.getLogger("dev.upsweep.cuda");
  private static final Logger PTX_LOG = System.getLogger("dev.upsweep.cuda.ptx");

  @Name("dev.upsweep.Launch")
  @Label("Kernel Launch")
  @Category("Upsweep")
  static final class LaunchEvent extends Event {
    String kernel = "";
    long blocks;
    int threads;
  }

  @Name("dev.upsweep.Compilation")
  @Label("Kernel Compilation")
  @Category("Upsweep")
  static final class CompilationEvent extends Event {
    String kernel = "";
    int registers;
    @Timespan long compileTime;
  }

  private Activity() {}

  static void launched(Driver driver, String kernel, long blocks, int threads) {
    if (driver instanceof IdleDriver.Unobserved) {
      return;
    }
    if (LOG.isLoggable(Level.TRACE)) {
      LOG.log(
          Level.TRACE,
          "Launched %s with %s blocks of %s threads".formatted(kernel, blocks, threads));
    }
    if (Listeners.any()) {
      Launch launch = new Launch(kernel, blocks, threads);
      Listeners.tell(listener -> listener.launched(launch));
    }
    // Loading an event class starts up much of Flight Recorder, which would delay the first result.
    if (FlightRecorder.isInitialized()) {
      LaunchEvent event = new LaunchEvent();
      event.kernel = kernel;
      event.blocks = blocks;
      event.threads = threads;
      event.commit();
    }
  }

  static void compiled(Driver driver, Compilation compilation) {
    if (driver instanceof IdleDriver.Unobserved) {
      return;
    }
    LOG.log(
        Level.DEBUG,
        () ->
            "Compiled %s in %s ms: %s registers"
                .formatted(
                    compilation.kernel(),
                    compilation.duration().toMillis(),
                    compilation.registers()));
    PTX_LOG.log(Level.TRACE, compilation::ptx);
    Listeners.tell(listener -> listener.compiled(compilation));
    if (FlightRecorder.isInitialized()) {
      CompilationEvent event = new CompilationEvent();
      event.kernel = compilation.kernel();
      event.registers = compilation.registers();
      event.compileTime = compilation.duration().toNanos();
      event.commit();
    }
  }
}
