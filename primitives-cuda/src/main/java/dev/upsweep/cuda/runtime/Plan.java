package dev.upsweep.cuda.runtime;

import dev.upsweep.Allocator;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.launch.Commands;
import dev.upsweep.cuda.launch.Gpu;
import dev.upsweep.cuda.runtime.GeneratedKernels.Haste;
import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.cuda.splice.Signature;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.kernels.Structs.CopyParams;
import dev.upsweep.kernels.Structs.SkipParams;
import dev.upsweep.lambda.FailureSite;
import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.MemoryManager;
import dev.upsweep.spi.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The driver calls that commands turn into. All compiling and allocating is done while planning, so
 * if either fails, nothing has been queued and nothing is half written.
 */
abstract class Plan implements Gpu {
  private static final int UNASKED_SHARED_BYTES = 48 << 10;

  private static final long COPY_THREAD_BYTES = 64;

  /** For each multiprocessor. */
  private static final long COPY_BLOCKS = 32;

  private record Block(Buffer buffer, long bytes) {}

  final CudaBackend backend;
  private final CudaStream stream;
  private final @Nullable Allocator allocator;
  private final Turn turn;
  private final List<LongConsumer> calls = new ArrayList<>(2);
  private final List<FailureSite> sites = new ArrayList<>(0);
  private final List<Alarm> watched = new ArrayList<>(0);
  private final List<GeneratedKernels.Entry> held = new ArrayList<>(0);
  private final List<Block> inUse = new ArrayList<>(0);
  private final List<Block> spare = new ArrayList<>(0);
  private boolean prints;
  private boolean quick;
  private boolean mayDefer;
  private boolean hasDeferred;

  Plan(CudaBackend backend, CudaStream stream, @Nullable Allocator allocator, Turn turn) {
    this.turn = turn;
    this.backend = backend;
    this.stream = stream;
    this.allocator = allocator;
    quick = backend.generatedKernels().tier() == CompilerSettings.Tier.QUICK;
  }

  /**
   * Plans a command that runs once. If a tuned kernel is not ready, the plan is made again with
   * quick ones, and the same scratch.
   */
  final void planSoonest(Command command) {
    mayDefer = backend.generatedKernels().tier() == CompilerSettings.Tier.BOTH;
    int callsBefore = calls.size();
    int watchedBefore = watched.size();
    Commands.plan(this, command);
    if (hasDeferred) {
      calls.subList(callsBefore, calls.size()).clear();
      watched.subList(watchedBefore, watched.size()).clear();
      sites.clear();
      spare.addAll(inUse);
      inUse.clear();
      mayDefer = false;
      quick = true;
      Commands.plan(this, command);
    }
  }

  @Override
  public final boolean wantsQuickKernels() {
    return quick;
  }

  /** Its own. It is asked for only if a launch can raise it. */
  abstract Alarm alarm();

  /** What would have its next launch skipped. */
  final List<Alarm> watched() {
    return watched;
  }

  /** Has later launches skipped if an alarm is raised. One command can watch only a few. */
  final void watch(Alarm alarm) {
    if (!watched.contains(alarm)) {
      watched.add(alarm);
    }
  }

  /** Raises one alarm, as that of a skipped command, if any of some others is. */
  final void skipIfAny(List<Alarm> others, Alarm raised, long ticket) {
    KernelSpec kernel = Gate.KERNELS.get("gate_skip");
    long[] status = SkipParams.STRUCT.blank();
    Gate.setStatus(status, SkipParams.OWN, raised, ticket);
    for (int from = 0; from < others.size(); from += Gate.WATCHES) {
      List<Alarm> some = others.subList(from, Math.min(from + Gate.WATCHES, others.size()));
      launch(kernel, precompiled(kernel, 0), 1, 1, 0, Gate.after(status, some));
    }
  }

  private long precompiled(KernelSpec kernel, int sharedBytes) {
    Kernels kernels = backend.kernels();
    long ready = kernels.ifLoaded(kernel);
    return ready != 0 ? ready : turn.standAside(() -> kernels.precompiled(kernel, sharedBytes));
  }

  final List<FailureSite> sites() {
    return sites;
  }

  /** Whether any of its kernels may print. */
  final boolean prints() {
    return prints;
  }

  final void printsIf(boolean condition) {
    prints |= condition;
  }

  /** Adds a call that takes the stream's handle. */
  final void add(LongConsumer call) {
    calls.add(call);
  }

  final void issue(long handle) {
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).accept(handle);
    }
  }

  /** Called once it will launch nothing more, and a marker follows all that is still running. */
  final void releaseKernels() {
    while (!held.isEmpty()) {
      held.remove(held.size() - 1).release();
    }
  }

  final void freeScratch(List<Marker> uses) {
    if (!inUse.isEmpty() || !spare.isEmpty()) {
      inUse.forEach(block -> block.buffer().free(uses));
      spare.forEach(block -> block.buffer().free(uses));
    }
  }

  @Override
  public final void launch(
      KernelSpec kernel, long blocks, int threads, int dynamicSharedBytes, long[] parameters) {
    launch(
        kernel,
        precompiled(kernel, dynamicSharedBytes),
        blocks,
        threads,
        dynamicSharedBytes,
        Gate.after(parameters, watched));
  }

  @Override
  public final void launch(OpenKernel kernel, long blocks, int sharedBytes, long[] parameters) {
    Signature signature = Signature.of(kernel);
    long[] own = Gate.after(parameters, watched);
    long[] all = signature.arguments(own);
    if (all.length > Driver.MAX_PARAMETER_WORDS) {
      throw new IllegalArgumentException(
          "this call's lambdas capture too much, or its records have too many fields: its kernel would take %s words of arguments, and a GPU allows %s. Put numbers in an array, and evaluate long views first, with Policy.copyOf."
              .formatted(all.length, Driver.MAX_PARAMETER_WORDS));
    }
    GeneratedKernels.Entry generated = backend.generatedKernels().hold(signature.shape());
    held.add(generated);
    Haste haste = mayDefer ? Haste.DEFERS : quick ? Haste.LINKS : Haste.NONE;
    long function = generated.function(kernel, turn, haste);
    hasDeferred |= function == GeneratedKernels.PENDING;
    printsIf(signature.prints());
    if (!signature.sites().isEmpty()) {
      Alarm alarm = alarm();
      all[own.length + Signature.ALARM] = alarm.address();
      all[own.length + Signature.REPORT] = alarm.report();
      all[own.length + Signature.TICKET] = alarm.newTicket();
      all[own.length + Signature.FIRST_SITE] = sites.size();
      watch(alarm);
      sites.addAll(signature.sites());
    }
    if (sharedBytes > UNASKED_SHARED_BYTES && function != GeneratedKernels.PENDING) {
      backend.driver().allowSharedBytes(function, sharedBytesLimit());
    }
    launch(kernel.spec(), function, blocks, generated.threads(), sharedBytes, all);
  }

  private void launch(
      KernelSpec kernel,
      long function,
      long blocks,
      int threads,
      int sharedBytes,
      long[] parameters) {
    int grid = Math.toIntExact(blocks);
    add(
        handle -> {
          backend.driver().launch(function, grid, threads, sharedBytes, handle, parameters);
          Activity.launched(backend.driver(), kernel.name(), blocks, threads);
        });
  }

  @Override
  public final void zero(long address, long bytes) {
    if (bytes > 0) {
      add(handle -> backend.driver().memset(address, (byte) 0, bytes, handle));
    }
  }

  @Override
  public final void clearOutput(long address, long bytes) {
    if (watched.isEmpty()) {
      zero(address, bytes);
    } else {
      copyUnlessSkipped(address, 0, bytes);
    }
  }

  @Override
  public final void copy(long to, long from, long bytes) {
    if (!watched.isEmpty()) {
      copyUnlessSkipped(to, from, bytes);
    } else if (bytes > 0) {
      add(handle -> backend.driver().copy(to, from, bytes, handle));
    }
  }

  private void copyUnlessSkipped(long to, long from, long bytes) {
    if (bytes > 0) {
      KernelSpec kernel = Gate.KERNELS.get("gate_copy");
      int threads = kernel.number("threads");
      long blocks = (bytes - 1) / (threads * COPY_THREAD_BYTES) + 1;
      long[] parameters = CopyParams.STRUCT.blank();
      parameters[CopyParams.TO] = to;
      parameters[CopyParams.FROM] = from;
      parameters[CopyParams.BYTES] = bytes;
      launch(kernel, Math.min(blocks, COPY_BLOCKS * multiprocessors()), threads, 0, parameters);
    }
  }

  /** Cleared scratch, for a launch that cannot use a stream's standing workspace. */
  @Override
  public Gpu.Workspace workspace(long tiles, int words) {
    long slots = TileTotals.slots(tiles, words);
    long bytes = TileTotals.bytes(slots);
    long address = scratch(bytes);
    zero(address, bytes);
    return TileTotals.at(address, slots, 1);
  }

  @Override
  public final long scratch(long bytes) {
    Block block = null;
    for (int i = 0; i < spare.size(); i++) {
      long size = spare.get(i).bytes();
      if (size >= bytes && size / 2 <= bytes && (block == null || size < block.bytes())) {
        block = spare.get(i);
      }
    }
    if (block == null) {
      block =
          new Block(
              backend.memory().allocate(1, bytes, MemoryManager.Location.DEVICE, stream, allocator),
              bytes);
    } else {
      spare.remove(block);
    }
    inUse.add(block);
    return block.buffer().address();
  }

  @Override
  public final void recycle(long scratch) {
    Block block =
        inUse.stream().filter(each -> each.buffer().address() == scratch).findFirst().orElseThrow();
    inUse.remove(block);
    spare.add(block);
  }

  @Override
  public final void withOwnScratch(Runnable work) {
    int before = inUse.size();
    work.run();
    List<Block> taken = inUse.subList(before, inUse.size());
    spare.addAll(taken);
    taken.clear();
  }

  @Override
  public final int multiprocessors() {
    return backend.driver().info().multiprocessors();
  }

  @Override
  public final int sharedBytesLimit() {
    return backend.driver().info().maxSharedBytes();
  }
}
