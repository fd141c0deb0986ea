package dev.upsweep.cuda.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upsweep.cuda.launch.Launcher;
import dev.upsweep.cuda.sort.RadixSort.Segments;
import dev.upsweep.kernels.KernelSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks what the sort queues. No kernel runs here. */
class RadixSortTest {
  private static final long KEYS_IN = 0x100;
  private static final long KEYS_OUT = 0x200;
  private static final long PAYLOAD_IN = 0x300;
  private static final long PAYLOAD_OUT = 0x400;
  private static final int HOPPER_SHARED_BYTES = 227 << 10;

  private final Recording gpu = new Recording(HOPPER_SHARED_BYTES);

  static Stream<Arguments> widths() {
    return Stream.of(KeyType.I32, KeyType.I64)
        .flatMap(type -> Stream.of(0, 4, 8).map(payload -> Arguments.of(type, payload)));
  }

  @ParameterizedTest
  @CsvSource({
    "U32, false, 0, 0",
    "U32, true, 0, ffffffffffffffff",
    "I32, false, 0, 80000000",
    "I32, true, 0, ffffffff7fffffff",
    "F32, false, 1, 0",
    "U64, false, 0, 0",
    "I64, false, 0, 8000000000000000",
    "I64, true, 0, 7fffffffffffffff",
    "F64, true, 1, ffffffffffffffff"
  })
  void aSmallInputIsOneLaunch(KeyType type, boolean descending, long floating, String flip) {
    RadixSort.sort(
        gpu, type, descending, 129, Segments.WHOLE, KEYS_IN, KEYS_OUT, 8, PAYLOAD_IN, PAYLOAD_OUT);

    assertThat(gpu.scratch).isEmpty();
    assertThat(gpu.launches).hasSize(1);
    assertThat(gpu.launches.get(0).blocks).isEqualTo(2);
    assertThat(gpu.launches.get(0).fields)
        .containsExactly(
            KEYS_IN,
            PAYLOAD_IN,
            KEYS_OUT,
            PAYLOAD_OUT,
            129L,
            floating,
            Long.parseUnsignedLong(flip, 16),
            8L);
  }

  @ParameterizedTest
  @CsvSource({
    "0x200, 0, 0x400, 128",
    "0x100, 0, 0x400, 1",
    "0x200, 4, 0x300, 1",
    "0x200, 0, 0x300, 128"
  })
  void aSmallSortHasOneBlockIfEitherColumnIsInPlace(
      long keysOut, int payloadBytes, long payloadOut, long blocks) {
    RadixSort.sort(
        gpu,
        KeyType.I64,
        false,
        1 << 14,
        Segments.WHOLE,
        KEYS_IN,
        keysOut,
        payloadBytes,
        PAYLOAD_IN,
        payloadOut);
    assertThat(gpu.launches).extracting(Launch::blocks).containsExactly(blocks);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void aLongInputIsFinishedInWindowsThatCoverItAndFitABlock(KeyType type, int payloadBytes) {
    long fewest = type.fewestToFinish();
    List<Launch> shorter = sort(new Recording(HOPPER_SHARED_BYTES), type, payloadBytes, fewest - 1);
    assertThat(shorter).hasSize(1 + type.bytes());
    assertThat(shorter.get(0).fields.get(13)).as("the group capacity").isZero();

    long count = fewest + 1;
    List<Launch> launches = sort(gpu, type, payloadBytes, count);
    List<Long> plan = launches.get(0).fields;
    List<Launch> after = launches.subList(1 + type.bytes(), launches.size());
    assertThat(after).extracting(Launch::stage).containsExactly("cut", "finish", "overflow");
    Launch finish = after.get(1);
    assertThat(after).allMatch(launch -> launch.fields.equals(finish.fields));
    assertThat(finish.fields.subList(0, 7)).isEqualTo(plan.subList(2, 9));
    assertThat(finish.fields.subList(7, 9)).containsExactly((long) payloadBytes, plan.get(12));

    long window = finish.fields.get(9);
    assertThat(plan.get(13)).isEqualTo(finish.tile()).isGreaterThanOrEqualTo(window);
    assertThat(finish.blocks * window).isBetween(count, count + window - 1);
    assertThat(after.get(0).blocks * after.get(0).tile()).isGreaterThanOrEqualTo(2 * finish.blocks);
    assertThat(finish.kernel.number("payload") != 0).isEqualTo(payloadBytes != 0);
    assertThat(after.get(2).kernel.number("payload")).isEqualTo(payloadBytes);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void oneItemMoreThanABlockHoldsTakesAPlanAndASweepAByte(KeyType type, int payloadBytes) {
    int most = SortKernel.block(gpu, type, payloadBytes).tile();
    assertThat(sort(new Recording(HOPPER_SHARED_BYTES), type, payloadBytes, most)).hasSize(1);

    List<Launch> launches = sort(gpu, type, payloadBytes, most + 1);
    assertThat(launches.get(0).stage()).isEqualTo("plan");
    assertThat(launches.subList(1, launches.size()))
        .hasSize(type.bytes())
        .allSatisfy(
            sweep -> {
              assertThat(sweep.kernel.name()).endsWith("_small");
              assertThat(sweep.kernel.number("key")).isEqualTo(type.bytes());
              assertThat(sweep.kernel.number("payload")).isEqualTo(payloadBytes);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "227, 28, large",
    "99, 28, large",
    "64, 28, medium",
    "227, 21, medium",
    "227, 20, small"
  })
  void aSweepHasTheLargestTileThatSuitsTheCardAndTheInput(int sharedKib, int log2, String size) {
    List<Launch> launches = sort(new Recording(sharedKib << 10), KeyType.I32, 0, 1L << log2);
    assertThat(launches.get(1).kernel.name()).isEqualTo("sort_sweep_k4_p0_" + size);
  }

  @ParameterizedTest
  @CsvSource({"227, large", "163, small", "99, medium", "64, small"})
  void aFinishHasRoomForTwoBlocksIfAnyRowHas(int sharedKib, String size) {
    assertThat(ofStage("finish", sort(new Recording(sharedKib << 10), KeyType.I64, 0, 1 << 28)))
        .extracting(launch -> launch.kernel.name())
        .containsExactly("sort_finish_k8_p0_" + size);
  }

  @Test
  void withoutAPayloadItsAddressesAreIgnored() {
    List<Long> plan = sort(gpu, KeyType.I32, 0, 100_000).get(0).fields;
    assertThat(plan.subList(0, 6))
        .containsExactly(KEYS_IN, 0L, KEYS_OUT, 0L, gpu.scratch.get(0).start, 0L);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void everyCardGetsRowsThatFitItAndATenthMoreScratchThanInput(KeyType type, int payloadBytes) {
    long count = 1 << 28;
    for (int limit : new int[] {64 << 10, 99 << 10, 163 << 10, HOPPER_SHARED_BYTES}) {
      Recording card = new Recording(limit);
      sort(card, type, payloadBytes, 1);
      assertThat(sort(card, type, payloadBytes, count)).allMatch(launch -> launch.shared <= limit);
      assertThat(card.scratch.stream().mapToLong(Range::bytes).sum())
          .isLessThanOrEqualTo(count * (type.bytes() + payloadBytes) * 11 / 10);
    }
    assertThat(sort(gpu, type, payloadBytes, count).get(1).kernel.name()).endsWith("_large");
  }

  @ParameterizedTest
  @ValueSource(longs = {100_000, (1L << 30) - 1, 1L << 30, (1L << 32) - 43, (1L << 32) + 12_345})
  void eachPassCoversTheInputInWholeTilesWithItsOwnZeroedControlWords(long count) {
    List<Launch> launches = sort(gpu, KeyType.F64, 8, count);
    List<Long> plan = launches.get(0).fields;
    List<Range> used = new ArrayList<>();
    used.add(new Range(plan.get(9), 8 * 2048));
    used.add(new Range(plan.get(10), 8 * 48));
    used.add(new Range(plan.get(11), 4));
    used.add(new Range(plan.get(12), 28));
    used.add(new Range(plan.get(16), (8 + 1 + 1) * 4));
    for (Launch finish : ofStage("finish", launches)) {
      used.add(new Range(finish.fields.get(10), finish.blocks * 16));
      used.add(new Range(finish.fields.get(11), finish.blocks * 4));
    }

    long place = 0;
    long covered = 0;
    long binStarts = plan.get(9);
    for (Launch sweep : ofStage("sweep", launches)) {
      long tile = sweep.tile();
      long items = sweep.fields.get(4);
      assertThat(sweep.fields.subList(0, 6))
          .containsExactly(plan.get(10) + place * 48, place, 1L, covered, items, binStarts);
      assertThat(covered % tile).isZero();
      assertThat(sweep.blocks * tile).isBetween(items, items + tile - 1).isLessThan(1L << 30);
      binStarts = sweep.fields.get(6);
      used.add(new Range(binStarts, 2048));
      used.add(new Range(sweep.fields.get(8), 4));
      if (place == 0) {
        used.add(new Range(sweep.fields.get(7), sweep.blocks * 1024));
      }
      covered += items;
      if (covered == count) {
        covered = 0;
        binStarts = plan.get(9) + ++place * 2048;
      }
    }
    assertThat(place).isEqualTo(8);

    assertThat(gpu.zeroed).containsExactly(gpu.scratch.get(2));
    used.sort(Comparator.comparingLong(Range::start));
    long free = gpu.zeroed.get(0).start;
    for (Range range : used) {
      assertThat(range.start).isGreaterThanOrEqualTo(free);
      free = range.start + range.bytes;
    }
    assertThat(free).isLessThanOrEqualTo(gpu.zeroed.get(0).start + gpu.zeroed.get(0).bytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void runningOutOfMemoryQueuesNothing(int allocationsThatSucceed) {
    gpu.allocationLimit = allocationsThatSucceed;
    assertThatThrownBy(() -> sort(gpu, KeyType.I32, 4, 100_000)).hasMessage("out of memory");
    assertThat(gpu.launches).isEmpty();
    assertThat(gpu.zeroed).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, 0, at least one item", "10, 2, not 2", "4294967297, 4, need 8 bytes"})
  void badArgumentsAreRefused(long count, int payloadBytes, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                RadixSort.sort(
                    gpu,
                    KeyType.I32,
                    false,
                    count,
                    Segments.WHOLE,
                    KEYS_IN,
                    KEYS_OUT,
                    payloadBytes,
                    0,
                    PAYLOAD_OUT))
        .withMessageContaining(cause);
    assertThat(gpu.launches).isEmpty();
  }

  private static List<Launch> sort(Recording gpu, KeyType type, int payloadBytes, long count) {
    RadixSort.sort(
        gpu,
        type,
        false,
        count,
        Segments.WHOLE,
        KEYS_IN,
        KEYS_OUT,
        payloadBytes,
        PAYLOAD_IN,
        PAYLOAD_OUT);
    return gpu.launches;
  }

  private static List<Launch> ofStage(String stage, List<Launch> launches) {
    return launches.stream().filter(launch -> launch.stage().equals(stage)).toList();
  }

  private record Launch(KernelSpec kernel, long blocks, int shared, List<Long> fields) {
    String stage() {
      return kernel.text("stage");
    }

    long tile() {
      return (long) kernel.number("threads") * kernel.number("items");
    }
  }

  private record Range(long start, long bytes) {}

  private static final class Recording implements Launcher {
    final List<Launch> launches = new ArrayList<>();
    final List<Range> scratch = new ArrayList<>();
    final List<Range> zeroed = new ArrayList<>();
    final int sharedBytesLimit;
    int allocationLimit = Integer.MAX_VALUE;

    Recording(int sharedBytesLimit) {
      this.sharedBytesLimit = sharedBytesLimit;
    }

    @Override
    public void launch(KernelSpec kernel, long blocks, int threads, int shared, long[] fields) {
      assertThat(threads).isEqualTo(kernel.number("threads"));
      launches.add(new Launch(kernel, blocks, shared, Arrays.stream(fields).boxed().toList()));
    }

    @Override
    public long scratch(long bytes) {
      if (scratch.size() == allocationLimit) {
        throw new IllegalStateException("out of memory");
      }
      long start = (scratch.size() + 1L) << 40;
      scratch.add(new Range(start, bytes));
      return start;
    }

    @Override
    public void zero(long address, long bytes) {
      assertThat(launches).noneMatch(launch -> launch.stage().equals("plan"));
      zeroed.add(new Range(address, bytes));
    }

    @Override
    public int multiprocessors() {
      return 132;
    }

    @Override
    public int sharedBytesLimit() {
      return sharedBytesLimit;
    }
  }
}
