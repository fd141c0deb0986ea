package dev.upsweep.cuda.runtime;

import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.DriverException;
import dev.upsweep.cuda.runtime.KernelCompiler.Source;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.Shape;
import dev.upsweep.spi.Turn;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The kernels that a device has compiled, by shape. Past a limit, the least recently used one that
 * no plan or graph holds is forgotten, and is unloaded after all the work queued until then.
 */
final class GeneratedKernels {
  /** What stands for the handle of a kernel that is being compiled in the background. */
  static final long PENDING = 0;

  private static final int EVICTED = -1;

  /** Each holds its PTX. */
  private static final int MAX_IMPROVABLE = 256;

  /** What a plan will take so as to have a kernel sooner. */
  enum Haste {
    /** Only the fastest code. */
    NONE,
    /** Linked code. */
    LINKS,
    /** That, or {@link #PENDING} for a kernel that is slow to compile. */
    DEFERS
  }

  /** A kernel gets one try in the background. If that fails, a call finds out why. */
  private enum Background {
    UNTRIED,
    COMPILING,
    TRIED
  }

  /** One shape's kernel, compiled when it is first asked for. */
  final class Entry {
    private final Shape shape;
    private final int threads;
    private final Once module = new Once();
    private final Once function = new Once();
    private final Once unlinkedModule = new Once();
    private final AtomicInteger holders = new AtomicInteger(1);
    private final AtomicReference<Background> background =
        new AtomicReference<>(Background.UNTRIED);
    private volatile long lastUse = additions;
    private volatile long unlinkedFunction;
    private volatile boolean gainsUnlinked;

    private Entry(Shape shape) {
      this.shape = shape;
      threads = shape.spec().number("threads");
    }

    private boolean tryHold() {
      if (lastUse != additions) {
        lastUse = additions;
      }
      int count = holders.get();
      while (count != EVICTED && !holders.compareAndSet(count, count + 1)) {
        count = holders.get();
      }
      return count != EVICTED;
    }

    void release() {
      holders.decrementAndGet();
    }

    int threads() {
      return threads;
    }

    /** The handle, which is valid while the entry is held. */
    long function(OpenKernel kernel, Turn turn, Haste haste) {
      long ready = unlinkedFunction != 0 ? unlinkedFunction : function.ifMade();
      if (haste == Haste.NONE && unlinkedFunction == 0 && gainsUnlinked) {
        return turn.standAside(
            () -> compileUnlinked(compiler.prepare(kernel, /* linksCalls= */ false)));
      } else if (ready != 0) {
        return ready;
      }
      Background state = background.get();
      if (haste != Haste.DEFERS || state == Background.TRIED) {
        return turn.standAside(
            () -> function.get(() -> compile(compiler.prepare(kernel, haste != Haste.NONE))));
      }
      return state == Background.COMPILING
          ? PENDING
          : turn.standAside(() -> start(compiler.prepare(kernel, /* linksCalls= */ true)));
    }

    private long start(Source source) {
      if (source.gainsUnlinked()) {
        gainsUnlinked = true;
        noteImprovable(this, source.unlinked());
      }
      if (source.isWorthDeferring()) {
        if (!background.compareAndSet(Background.UNTRIED, Background.COMPILING)) {
          return PENDING;
        }
        holders.incrementAndGet();
        boolean taken = false;
        try {
          taken = compilerThreads.offer(() -> compileUnseen(source), this::leaveBackground);
        } finally {
          if (!taken) {
            leaveBackground();
          }
        }
        if (taken) {
          return PENDING;
        }
      }
      return function.get(() -> compile(source));
    }

    private void compileUnseen(Source source) {
      try {
        health.run(() -> function.get(() -> compile(source)));
      } catch (RuntimeException e) {
        Activity.LOG.log(Level.DEBUG, "Compiling " + source.name() + " is left to a call", e);
      }
    }

    private void leaveBackground() {
      background.set(Background.TRIED);
      release();
    }

    private long compile(Source source) {
      long start = System.nanoTime();
      return compiler.function(source, load(source, module), start);
    }

    /** The linked module stays, since launches may be using it. */
    private long compileUnlinked(Source source) {
      long start = System.nanoTime();
      unlinkedFunction = compiler.function(source, load(source, unlinkedModule), start);
      return unlinkedFunction;
    }

    private void improve(Source unlinked) {
      if (unlinkedFunction == 0 && tryHold()) {
        try {
          health.run(() -> compileUnlinked(unlinked));
        } catch (DriverException e) {
          Activity.LOG.log(Level.DEBUG, unlinked.name() + " stays linked", e);
        } finally {
          release();
        }
      }
    }

    private long load(Source source, Once into) {
      return into.get(
          () -> {
            long loaded = compiler.load(source);
            modules.add(into, () -> driver.unloadModule(loaded));
            return loaded;
          });
    }
  }

  private final Driver driver;
  private final Health health;
  private final KernelCompiler compiler;
  private final CompilerThreads compilerThreads = new CompilerThreads();
  private final Resources modules;
  private final StreamRoster roster;
  private final CompilerSettings settings;
  private final Map<Shape, Entry> entries = new ConcurrentHashMap<>();
  private final Map<Entry, Source> improvable = new LinkedHashMap<>();
  // The clock of recency. It stands still while a program is warm.
  private volatile long additions;

  GeneratedKernels(
      Driver driver,
      Health health,
      CudaMemory memory,
      Resources modules,
      StreamRoster roster,
      CompilerSettings settings) {
    this.driver = driver;
    this.health = health;
    this.modules = modules;
    this.roster = roster;
    this.settings = settings;
    compiler = new KernelCompiler(driver, memory, settings.folder());
  }

  CompilerSettings.Tier tier() {
    return settings.tier();
  }

  /** Has the driver load its compiler in the background, which takes as long as a kernel. */
  void startCompiler() {
    compilerThreads.offer(
        () -> {
          try {
            health.run(() -> driver.linkPtx(KernelCompiler.EMPTY_PTX));
          } catch (RuntimeException e) {
            Activity.LOG.log(Level.DEBUG, "Starting the compiler is left to a call", e);
          }
        },
        () -> {});
  }

  /**
   * Waits for the background, and then compiles again, from PTX, the kernels that linking has
   * slowed. That holds up other threads' launches, and so is done only on request.
   */
  void awaitTuned() {
    compilerThreads.await();
    Map<Entry, Source> due;
    synchronized (this) {
      due = new LinkedHashMap<>(improvable);
    }
    due.forEach(
        (entry, source) -> {
          entry.improve(source);
          synchronized (this) {
            improvable.remove(entry);
          }
        });
  }

  private synchronized void noteImprovable(Entry entry, Source unlinked) {
    if (improvable.size() < MAX_IMPROVABLE) {
      improvable.put(entry, unlinked);
    }
  }

  /** A shape's entry, which stays until it is released. */
  Entry hold(Shape shape) {
    Entry entry = entries.get(shape);
    return entry != null && entry.tryHold() ? entry : holdOrAdd(shape);
  }

  private synchronized Entry holdOrAdd(Shape shape) {
    Entry entry = entries.get(shape);
    if (entry != null && entry.tryHold()) {
      return entry;
    }
    makeRoom();
    Entry added = new Entry(shape);
    additions = added.lastUse + 1;
    entries.put(shape, added);
    return added;
  }

  private void makeRoom() {
    while (entries.size() >= settings.limit()) {
      Entry oldest = oldestUnheld();
      if (oldest == null) {
        return;
      }
      if (oldest.holders.compareAndSet(0, EVICTED)) {
        entries.remove(oldest.shape);
        improvable.remove(oldest);
        modules.releaseAfter(oldest.module, roster.unfinished());
        modules.releaseAfter(oldest.unlinkedModule, roster.unfinished());
      }
    }
  }

  private @Nullable Entry oldestUnheld() {
    Entry oldest = null;
    for (Entry entry : entries.values()) {
      if (entry.holders.get() == 0 && (oldest == null || entry.lastUse < oldest.lastUse)) {
        oldest = entry;
      }
    }
    return oldest;
  }

  /** Unloads them all. The device must be idle, and its graphs destroyed. */
  void close() {
    compilerThreads.close();
    modules.close();
  }
}
