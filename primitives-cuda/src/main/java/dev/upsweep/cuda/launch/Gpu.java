package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.splice.OpenKernel;
import dev.upsweep.spi.Storage;
import java.util.List;

/**
 * What the families' launchers can ask of the stream, or the graph, that a command is planned for.
 */
public interface Gpu extends Launcher {
  /** The fields of {@code Workspace} in device/totals.cuh. */
  record Workspace(long counters, long slots, long epoch) {}

  /** Whether to choose the rows that compile soonest, and not those that run fastest. */
  boolean wantsQuickKernels();

  /** Queues an open kernel, with a copy of its own parameters. */
  default void launch(OpenKernel kernel, long blocks, long[] parameters) {
    launch(kernel, blocks, 0, parameters);
  }

  /** The same, for a kernel whose shared memory is all dynamic. */
  void launch(OpenKernel kernel, long blocks, int sharedBytes, long[] parameters);

  /** As {@link #zero}, for memory that a skipped command must leave as it is. */
  void clearOutput(long address, long bytes);

  /** Queues a copy between ranges that the device reaches. */
  void copy(long to, long from, long bytes);

  /** Room for one launch in which each tile publishes a total of so many words. */
  Workspace workspace(long tiles, int words);

  /**
   * Where a kernel leaves the command's result for the host, as packed words; 0 if nobody reads it.
   */
  long mirror(List<Storage> leaves);

  /** Lets later requests of this command have a scratch block again. */
  void recycle(long scratch);

  /** Plans some work, and then recycles the scratch that it took. */
  void withOwnScratch(Runnable work);
}
