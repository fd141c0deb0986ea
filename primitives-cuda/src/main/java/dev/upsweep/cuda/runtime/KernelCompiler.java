package dev.upsweep.cuda.runtime;

import dev.upsweep.Compilation;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.DriverException;
import dev.upsweep.cuda.driver.KernelStore;
import dev.upsweep.cuda.ptx.CellsPtx;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.Splicer;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns an open kernel into a module. The driver's linker compiles it, as that holds up no other
 * thread's launches, and gives machine code that can be kept on disk.
 */
final class KernelCompiler {
  /** Less PTX than this compiles in about the time of an empty kernel. */
  static final int SHORT_PTX = 16 << 10;

  static final String EMPTY_PTX =
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry empty() { ret; }\n";

  private static final int CAUTIOUS_OPTIMIZATION = 1;

  /** A function, and the instructions that the assembler makes calls of. */
  private static final List<String> CALLS =
      List.of(
          ".func", "div.rn.", "rcp.rn.", "sqrt.rn.", "div.s64", "div.u64", "rem.s64", "rem.u64");

  /** The first compute capability on which the barriers of device/relay.cuh are not calls. */
  private static final int INLINES_BARRIERS = 90;

  /** The most that a multiprocessor of any card runs at once. */
  private static final long RESIDENT_THREADS = 2048;

  /**
   * A kernel on its way, which refers to none of the call's memory or classes.
   *
   * @param links whether the linker is to compile it
   * @param stored its machine code, if that was on disk
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Source(
      String name, String ptx, boolean links, byte @Nullable [] stored, long preparedNanos) {
    /** Whether a call would gain by running another kernel meanwhile. */
    boolean isWorthDeferring() {
      return stored == null && ptx.length() >= SHORT_PTX && links;
    }

    /** Whether it would run faster if it were not linked. */
    boolean gainsUnlinked() {
      return links && makesCalls(ptx);
    }

    Source unlinked() {
      return new Source(name, ptx, /* links= */ false, null, 0);
    }
  }

  private final Driver driver;
  private final CudaMemory memory;
  private @Nullable Path unopened;
  private @Nullable KernelStore store;

  KernelCompiler(Driver driver, CudaMemory memory, @Nullable Path folder) {
    this.driver = driver;
    this.memory = memory;
    unopened = folder;
  }

  private synchronized @Nullable KernelStore store() {
    if (unopened != null) {
      store = KernelStore.open(unopened, driver.info());
      unopened = null;
    }
    return store;
  }

  /** Linked code makes calls by the standard convention, which costs moves and spills registers. */
  private static boolean makesCalls(String ptx) {
    for (String call : CALLS) {
      if (ptx.contains(call)) {
        return true;
      }
    }
    return false;
  }

  private boolean links(String ptx, boolean linksCalls) {
    return (linksCalls || !makesCalls(ptx))
        && (driver.info().computeCapability() >= INLINES_BARRIERS || !ptx.contains("barrier.sync"));
  }

  Source prepare(OpenKernel kernel, boolean linksCalls) {
    long start = System.nanoTime();
    String ptx = Splicer.splice(kernel);
    boolean links = links(ptx, linksCalls);
    KernelStore disk = links ? store() : null;
    byte[] stored = disk == null ? null : disk.find(ptx);
    return new Source(kernel.spec().name(), ptx, links, stored, System.nanoTime() - start);
  }

  /** Returns the module. */
  long load(Source source) {
    // The driver sets aside local memory for every thread, by the kernel's first launch.
    memory.leaveFree(
        CellsPtx.declaredBytes(source.ptx()) * RESIDENT_THREADS * driver.info().multiprocessors());
    if (source.links()) {
      try {
        return source.stored() != null ? driver.loadModule(source.stored()) : link(source.ptx());
      } catch (DriverException e) {
        if (e.isFatal()) {
          throw e;
        }
        // The linker cannot give its log through JCuda, and loading the PTX can.
        Activity.LOG.log(Level.DEBUG, "Linking " + source.name() + " failed", e);
      }
    }
    return assemble(source);
  }

  private long link(String ptx) {
    byte[] image = driver.linkPtx(ptx);
    long module = driver.loadModule(image);
    KernelStore disk = store();
    if (disk != null) {
      disk.keep(ptx, image);
    }
    return module;
  }

  private long assemble(Source source) {
    try {
      return driver.loadPtx(source.ptx(), Driver.FULL_OPTIMIZATION);
    } catch (DriverException e) {
      if (e.code() != DriverException.INVALID_PTX) {
        throw e;
      }
      // The assembler can run out of predicate registers in heavily unrolled code.
      Activity.LOG.log(
          Level.WARNING, "Compiling " + source.name() + " again with less optimisation", e);
      return driver.loadPtx(source.ptx(), CAUTIOUS_OPTIMIZATION);
    }
  }

  /** Returns the kernel of a module whose loading began at {@code start}, and reports it. */
  long function(Source source, long module, long start) {
    long handle = driver.function(module, source.name());
    Duration taken = Duration.ofNanos(source.preparedNanos() + System.nanoTime() - start);
    Activity.compiled(
        driver, new Compilation(source.name(), source.ptx(), driver.registers(handle), taken));
    return handle;
  }
}
