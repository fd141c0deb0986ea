package dev.upsweep.cuda.launch;

import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Weights;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A row of a kernel table, as block/tile.cuh lays its tiles out.
 *
 * @param inlinedPacks how many packs' worth of loads the kernel's code holds
 * @param relayBlocks if its blocks take tile after tile, how many to start on a multiprocessor
 */
record Tiling(
    KernelSpec spec, int threads, int packs, int packItems, int inlinedPacks, int relayBlocks) {
  static final int WARP = 32;

  /** The families built on device/relay.cuh, whose scouts hold no items. */
  private static final Set<String> RELAYS = Set.of("scan", "select", "segmented_scan");

  private static final int SCOUT_THREADS = 2 * WARP;

  /**
   * How far ahead of its own tile a block has L2 fetch, in a kernel whose tiles wait for each
   * other.
   */
  private static final int PREFETCH_BYTES = 2 << 20;

  /** Inlined instructions past which a kernel takes the driver more than about a second. */
  static final int MAX_INLINED = 8000;

  private static final Map<KernelSpec, Tiling> ROWS = new ConcurrentHashMap<>();

  // By their names' prefix, and then their width. Threads that race store the same row.
  private static final Map<String, @Nullable Tiling[]> OPEN_ROWS = new ConcurrentHashMap<>();

  static Tiling of(KernelSpec spec) {
    return ROWS.computeIfAbsent(spec, Tiling::read);
  }

  // Full and partial tiles each have their copy of the loads, and so have a partition's two passes.
  private static Tiling read(KernelSpec spec) {
    int packs = spec.number("packs");
    int inlined =
        switch (spec.family()) {
          case "scan", "segmented_scan" -> 2 * spec.number("batch");
          case "segmented_reduce" -> 3 * packs;
          case "partition" -> 4 * packs;
          default -> 2 * packs;
        };
    return new Tiling(
        spec, spec.number("threads"), packs, spec.number("pack_items"), inlined, relayBlocks(spec));
  }

  // A row with few blocks only allows more registers. It gets all the blocks that might fit, since
  // those that start late find no tile and end.
  private static int relayBlocks(KernelSpec spec) {
    if (!RELAYS.contains(spec.family())) {
      return 0;
    }
    return spec.number("blocks") > 2 ? spec.number("blocks") : 6;
  }

  /**
   * The open row for a width, which is a power of two; the one that inlines less, if the load and
   * operator are long or the kernel has to be quick to compile.
   */
  static Tiling open(
      Gpu gpu, KernelFamily family, String prefix, int width, Program load, @Nullable Operator op) {
    @Nullable Tiling[] byWidth = OPEN_ROWS.computeIfAbsent(prefix, key -> new Tiling[Integer.SIZE]);
    int place = Integer.numberOfTrailingZeros(width);
    Tiling usual = byWidth[place];
    if (usual == null) {
      usual = of(family.get(prefix + "_w" + width));
      byWidth[place] = usual;
    }
    long opInstructions = op == null ? 0 : Weights.instructions(op.function());
    return usual.canInline(gpu, Weights.instructions(load), opInstructions)
        ? usual
        : family.find(usual.spec.name() + "_long").map(Tiling::of).orElse(usual);
  }

  // An operator is applied along two sweeps of a row.
  boolean canInline(Gpu gpu, long loadInstructions, long opInstructions) {
    return !gpu.wantsQuickKernels()
        && inlinedPacks * (packItems * loadInstructions + (2L * packItems + 8) * opInstructions)
            <= MAX_INLINED;
  }

  long tiles(Length length) {
    int workers = relayBlocks == 0 ? threads : threads - SCOUT_THREADS;
    return tiles(length.bound(), workers * packs * packItems);
  }

  /** The grid of a relay. */
  long blocks(Gpu gpu, long tiles) {
    return Math.min(tiles, (long) gpu.multiprocessors() * relayBlocks);
  }

  static long tiles(long items, int tileItems) {
    long tiles = items == 0 ? 1 : (items - 1) / tileItems + 1;
    if (tiles > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "this call can take at most %s items on a GPU, not %s: work on slices"
              .formatted((long) Integer.MAX_VALUE * tileItems, items));
    }
    return tiles;
  }

  static long prefetchDistance(int words) {
    return PREFETCH_BYTES / (words * Integer.BYTES);
  }
}
