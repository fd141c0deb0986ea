package dev.upsweep.cuda.sort;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.upsweep.cuda.launch.Launcher;
import dev.upsweep.kernels.KernelCatalog;
import dev.upsweep.kernels.KernelSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A row of {@code sort.kernels}, read once. */
record SortKernel(
    KernelSpec spec, int threads, int tile, int window, int residentBlocks, int sharedBytes) {
  /** A record's own methods, through method handles, take an interpreter many times as long. */
  private record Role(String stage, int keyBytes, int payloadBytes) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Role role
          && role.keyBytes == keyBytes
          && role.payloadBytes == payloadBytes
          && role.stage.equals(stage);
    }

    @Override
    public int hashCode() {
      return (stage.hashCode() * 31 + keyBytes) * 31 + payloadBytes;
    }
  }

  /** The rows that do each job, from the largest tile to the smallest. */
  private static final Map<Role, List<SortKernel>> ROWS =
      KernelCatalog.family("sort").kernels().stream()
          .collect(
              groupingBy(
                  spec -> new Role(spec.text("stage"), spec.number("key"), spec.number("payload")),
                  mapping(SortKernel::read, toList())));

  private static SortKernel read(KernelSpec spec) {
    int threads = spec.number("threads");
    int tile = threads * spec.number("items");
    int window = threads * spec.number("window");
    return new SortKernel(
        spec, threads, tile, window, spec.number("blocks"), spec.number("shared"));
  }

  private static List<SortKernel> rows(String stage, KeyType type, int payloadBytes) {
    return Objects.requireNonNull(ROWS.get(new Role(stage, type.bytes(), payloadBytes)), stage);
  }

  /** Block and finish rows with a payload serve both of its widths. */
  private static int anyWidth(int payloadBytes) {
    return payloadBytes == 0 ? 0 : Long.BYTES;
  }

  static SortKernel block(Launcher gpu, KeyType type, int payloadBytes) {
    return largest(rows("block", type, anyWidth(payloadBytes)), row -> row.fits(gpu, 1));
  }

  static SortKernel plan(KeyType type) {
    return rows("plan", type, 0).get(0);
  }

  /** Larger tiles are faster once there are enough to occupy the card, even one at a time. */
  static SortKernel sweep(Launcher gpu, KeyType type, int payloadBytes, long count) {
    return largest(
        rows("sweep", type, payloadBytes),
        row -> row.fits(gpu, 1) && row.tiles(count) >= gpu.multiprocessors());
  }

  static SortKernel cut(KeyType type) {
    return rows("cut", type, 0).get(0);
  }

  /** Two small blocks beat one large, since one computes while the other waits for memory. */
  static SortKernel finish(Launcher gpu, KeyType type, int payloadBytes) {
    List<SortKernel> rows = rows("finish", type, anyWidth(payloadBytes));
    int blocks = rows.get(rows.size() - 1).fits(gpu, 2) ? 2 : 1;
    return largest(rows, row -> row.fits(gpu, blocks));
  }

  static SortKernel overflow(KeyType type, int payloadBytes) {
    return rows("overflow", type, payloadBytes).get(0);
  }

  /** The smallest row runs on every card, so it needs no test. */
  private static SortKernel largest(List<SortKernel> rows, Predicate<SortKernel> suits) {
    int index = 0;
    while (index < rows.size() - 1 && !suits.test(rows.get(index))) {
      index++;
    }
    return rows.get(index);
  }

  private boolean fits(Launcher gpu, int blocks) {
    return blocks * sharedBytes <= gpu.sharedBytesLimit();
  }

  /** Enough blocks for so many pieces of work, but no more than the card runs at once. */
  long residentGrid(Launcher gpu, long pieces) {
    return Math.min(pieces, (long) gpu.multiprocessors() * residentBlocks);
  }

  long tiles(long count) {
    return (count - 1) / tile + 1;
  }

  void launch(Launcher gpu, long blocks, long[] parameters) {
    gpu.launch(spec, blocks, threads, sharedBytes, parameters);
  }
}
