package dev.upsweep.cuda.launch;

import dev.upsweep.cuda.sort.KeyType;
import dev.upsweep.cuda.splice.Items;
import dev.upsweep.cuda.splice.WordLayout;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.kernels.Structs.RankParams;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;

/** Launches device/rank_sieve.cuh and device/rank_finish.cuh. */
final class CudaRank {
  /** The rows for keys of one width. */
  private record Rows(
      KernelSpec aim,
      KernelSpec aimAtBest,
      KernelSpec sieve,
      KernelSpec warps,
      KernelSpec blocks,
      int entryBytes) {
    private static final KernelFamily KERNELS = KernelCatalog.family("rank");

    static Rows of(int keyBytes) {
      return new Rows(
          KERNELS.get("rank_aim_k" + keyBytes),
          KERNELS.get("rank_aim_k" + keyBytes + "_best"),
          KERNELS.get("rank_sieve_k" + keyBytes),
          KERNELS.get("rank_warps_k" + keyBytes),
          KERNELS.get("rank_blocks_k" + keyBytes),
          2 * keyBytes);
    }
  }

  private static final Rows NARROW = Rows.of(Integer.BYTES);
  private static final Rows WIDE = Rows.of(Long.BYTES);

  // As the kernels have them.
  private static final long MOST_UNSIEVED = 16_384;
  private static final long SIEVE_BYTES = 128;

  /** For each multiprocessor. With so many segments, a block to each keeps the card busy. */
  private static final long SLOTS = 4;

  private static final long MOST_BLOCKS = 32;

  private final Gpu gpu;
  private final Command.Rank command;
  private final Rows rows;
  private final long[] parameters = RankParams.STRUCT.blank();

  private CudaRank(Gpu gpu, Command.Rank command, Column keys) {
    this.gpu = gpu;
    this.command = command;
    KeyType type = KeyType.valueOf(keys.type().name());
    rows = type.bytes() == Integer.BYTES ? NARROW : WIDE;
    parameters[RankParams.KEYS] = keys.address();
    parameters[RankParams.FLOATING] = type.floating();
    parameters[RankParams.FLIP] = type.flip(command.descending());
    Parameters.set(parameters, RankParams.LENGTH, command.length());
    Parameters.set(parameters, RankParams.SEGMENTS, command.segments());
    parameters[RankParams.EACH] = command.each();
    parameters[RankParams.FIRSTS] = command.firsts() == null ? 0 : command.firsts().address();
    Parameters.set(parameters, RankParams.PLACES, command.places());
    Parameters.set(parameters, RankParams.RESULTS, command.results());
    parameters[RankParams.WIDEST] = command.places().longest();
    parameters[RankParams.INDICES] = command.indices().address();
    parameters[RankParams.KEYS_OUT] =
        command.keysOut().isEmpty() ? 0 : command.keysOut().get(0).address();
  }

  static void run(Gpu gpu, Command.Rank command) {
    long windows = command.segments().segments().bound() * command.each();
    if (windows > 0) {
      CudaRank rank = new CudaRank(gpu, command, inMemory(gpu, command.keys(), command.length()));
      rank.sieve();
      rank.finish(windows);
    }
  }

  /** Consecutive keys of 4 or 8 bytes that are in the same order. */
  private static Column inMemory(Gpu gpu, Program keys, Length length) {
    List<Storage> types = keys.outputTypes();
    boolean isWide = types.size() == 1 && types.get(0).bytes() >= Integer.BYTES;
    List<Column> plain = Plain.columns(keys);
    if (isWide && plain != null) {
      return plain.get(0);
    }
    Storage unsigned = WordLayout.words(types) == 1 ? Storage.U32 : Storage.U64;
    Column copy = Scratch.column(gpu, isWide ? types.get(0) : unsigned, length.bound());
    if (length.bound() > 0) {
      Items.Form form = isWide ? Items.Form.PACKED : Items.Form.ASCENDING_KEY;
      CudaTransform.launch(
          gpu, new Items(Stager.shorten(gpu, keys, length), form), length, List.of(copy));
    }
    return copy;
  }

  private void sieve() {
    Offsets segments = command.segments();
    long size = command.length().bound();
    long longest = Math.min(segments.longest(), size);
    long share = Math.max(size / (SLOTS * gpu.multiprocessors()), MOST_UNSIEVED);
    if (longest <= share) {
      return;
    }
    boolean areEven = segments.starts() == null;
    long slotItems = areEven ? longest : share;
    long slots = (size - 1) / slotItems + 1;
    parameters[RankParams.SIEVES] = gpu.scratch(slots * command.each() * SIEVE_BYTES);
    parameters[RankParams.SLOTS] = slots;
    parameters[RankParams.SLOT_ITEMS] = slotItems;
    // A segment may reach nearly to the slots on either side of its own.
    long perSlot = areEven ? slotItems : 2 * slotItems;
    KernelSpec aim = command.firsts() == null ? rows.aimAtBest() : rows.aim();
    // The share of the entries that a band is likely to have, beside twice the window, and the most
    // that it has unless its sample is very unlucky.
    double sample = items(aim);
    double likely = command.firsts() == null ? 16 / sample : 4.8 / Math.sqrt(sample);
    double most = command.firsts() == null ? 64 / sample : 6.4 / Math.sqrt(sample);
    long tile = items(rows.sieve());
    for (int round = 0; longest > MOST_UNSIEVED; round++) {
      long lists = round == 0 ? slots : slots * command.each();
      long parts = Math.min((perSlot - 1) / tile, MOST_BLOCKS * gpu.multiprocessors() / lists) + 1;
      perSlot = 2 * command.places().longest() + (long) (perSlot * most);
      longest = 2 * command.places().longest() + (long) (longest * likely);
      parameters[RankParams.ROUND] = round;
      parameters[RankParams.ROOM] = perSlot;
      parameters[RankParams.LISTS] =
          gpu.scratch(slots * command.each() * perSlot * rows.entryBytes());
      launch(aim, slots * command.each());
      launch(rows.sieve(), lists * parts);
    }
  }

  private static long items(KernelSpec row) {
    return (long) row.number("threads") * row.number("items");
  }

  private void finish(long windows) {
    boolean areMany = windows > SLOTS * gpu.multiprocessors();
    long limit = areMany ? longestForAWarp() + 1 : 0;
    parameters[RankParams.WARP_LIMIT] = limit;
    Offsets segments = command.segments();
    // Blocks can take the one shorter segment that ends a run of even ones.
    if (segments.starts() == null && segments.longest() >= limit) {
      parameters[RankParams.WARP_LIMIT] = 0;
    } else if (areMany) {
      launch(rows.warps(), Tiling.tiles(windows, rows.warps().number("threads") / Tiling.WARP));
    }
    if (segments.longest() >= limit) {
      launch(rows.blocks(), Math.min(windows, MOST_BLOCKS * gpu.multiprocessors()));
    }
  }

  /** The band that a warp's sample gives should fit its buffer. */
  private long longestForAWarp() {
    long room = (long) Tiling.WARP * rows.warps().number("items");
    long width = command.places().longest();
    if (width > room / 2) {
      return room;
    }
    return command.firsts() != null ? 8 * room : Math.min(16 * room, 2 * room * room / width);
  }

  private void launch(KernelSpec row, long blocks) {
    gpu.launch(row, blocks, row.number("threads"), 0, parameters);
  }
}
