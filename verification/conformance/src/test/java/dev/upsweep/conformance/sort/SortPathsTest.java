package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.DType;
import dev.upsweep.Graph;
import dev.upsweep.MutableVec;
import dev.upsweep.Order;
import dev.upsweep.Pairs;
import dev.upsweep.Policy;
import dev.upsweep.Scope;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.conformance.sort.SortWatcher.Launch;
import dev.upsweep.conformance.sort.SortWatcher.Path;
import dev.upsweep.cuda.runtime.CudaBackend;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.policy.BasePolicy;
import dev.upsweep.testkit.OnPolicies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives the radix sort down each of its paths, and reads back from the device that it went there.
 * Each runs on the card as it is, and with only the shared memory of compute capability 7.5.
 */
@OnPolicies("cuda")
@Tag("long")
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SortPathsTest {
  private static final int WHOLE_CARD = Integer.MAX_VALUE;
  private static final int MIDDLING_CARD = 99 << 10;
  private static final int SMALL_CARD = 64 << 10;
  private static final int CROWD = 400;

  private final SplittableRandom random = new SplittableRandom(6);
  private SortWatcher watcher;
  private Device device;

  static Stream<Arguments> typesAndCards() {
    return Stream.of(Keys.values())
        .flatMap(type -> Stream.of(WHOLE_CARD, SMALL_CARD).map(card -> Arguments.of(type, card)));
  }

  /** Only the finish has rows of its own for the middling card. */
  static Stream<Arguments> finishingTypesAndCards() {
    return Stream.concat(
        typesAndCards(),
        Stream.of(Keys.I32, Keys.F64).map(type -> Arguments.of(type, MIDDLING_CARD)));
  }

  private void open(int card) {
    watcher = new SortWatcher(card);
    device = new Device(new CudaBackend(watcher.driver()));
  }

  @AfterEach
  void shutDown() {
    if (device != null) {
      device.shutDown();
    }
  }

  @ParameterizedTest
  @MethodSource("finishingTypesAndCards")
  void evenKeysAreInterpolatedUnlessAGroupIsTooLong(Keys type, int card) {
    open(card);
    // Among fewer keys the sample would notice the long groups, and the plan would sweep more.
    long[] keys = evenKeys(type, enoughToFinish(Keys.I32));
    assertThat(sortEveryWay(type, keys, false))
        .allSatisfy(
            path -> {
              assertThat(path.lowPlaces()).isGreaterThanOrEqualTo(type.bits / Byte.SIZE - 2);
              assertThat(path.longGroups()).isZero();
              assertThat(path.sortedByDigits()).isZero();
            });
    assertThat(watcher.takeLaunches()).allMatch(launch -> launch.sharedBytes() <= card);

    // Two groups that share their top two bytes. As floats, the second's keys are all NaNs.
    int tooMany = watcher.groupCapacity() + 100;
    for (int i = 0; i < 2 * tooMany; i++) {
      long top = i % 2 == 0 ? 0x1234L : 0xffffL;
      keys[i * (keys.length / (2 * tooMany))] = type.fromTop(top << 48 | random.nextLong() >>> 16);
    }
    assertThat(sortEveryWay(type, keys, true)).extracting(Path::longGroups).containsOnly(2);
  }

  @ParameterizedTest
  @MethodSource("finishingTypesAndCards")
  void aFewCrowdsOfCloseKeysAreSortedByDigits(Keys type, int card) {
    open(card);
    long[] keys = evenKeys(type, enoughToFinish(type));
    addCrowds(type, keys, 20);
    assertThat(sortEveryWay(type, keys, card == SMALL_CARD))
        .allSatisfy(path -> assertThat(path.sortedByDigits()).isBetween(1, 20));
  }

  @Test
  void narrowKeysThatAreAllInCrowdsAreLeftToTheSweeps() {
    open(WHOLE_CARD);
    long[] keys = evenKeys(Keys.I32, enoughToFinish(Keys.I32));
    addCrowds(Keys.I32, keys, keys.length / CROWD);
    assertThat(sortEveryWay(Keys.I32, keys, false)).extracting(Path::lowPlaces).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {WHOLE_CARD, SMALL_CARD})
  void aFewNansAreSortedByDigitsAndKeepTheirOrder(int card) {
    open(card);
    long[] keys = evenKeys(Keys.F64, enoughToFinish(Keys.F64));
    for (int i = 0; i < 50; i++) {
      keys[random.nextInt(keys.length)] = random.nextLong() | 0x7ff8L << 48;
    }
    assertThat(sortEveryWay(Keys.F64, keys, false))
        .extracting(Path::sortedByDigits)
        .containsOnly(1);
  }

  @Test
  void pairsWhoseKeysDifferOnlyInTheBitsThatThePositionDisplacesAreSortedByDigits() {
    open(WHOLE_CARD);
    long[] keys = evenKeys(Keys.I64, enoughToFinish(Keys.I64));
    keys[10] |= 1;
    keys[20] = keys[10] - 1;
    assertThat(sortEveryWay(Keys.I64, keys, false))
        .as("as indices, as pairs, and twice as keys alone")
        .extracting(Path::sortedByDigits)
        .containsExactly(1, 1, 0, 0);
  }

  @Test
  void eachReplayChoosesItsOwnPath() {
    open(WHOLE_CARD);
    Policy p = BasePolicy.of(device);
    long[] even = evenKeys(Keys.I64, enoughToFinish(Keys.I64));
    long[] skewed = Arrays.stream(even).map(key -> key % 100 == 0 ? 7 : key).toArray();
    MutableVec<Long> xs = p.allocate(DType.I64, even.length);
    try (Graph graph = p.record(g -> Sort.inPlace(g, xs, Order.ascending()))) {
      for (long[] keys : List.of(even, skewed, even)) {
        Transform.copy(p, Vec.of(keys), xs);
        graph.replay();
        assertSame(xs.toLongArray(), Arrays.stream(keys).sorted().toArray());
        assertThat(Integer.signum(watcher.takePath().lowPlaces())).isEqualTo(keys == even ? 1 : 0);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("typesAndCards")
  void aSmallSortIsOneLaunchOfManyBlocksOrInPlaceOfOne(Keys type, int card) {
    open(card);
    int count = watcher.info().maxSharedBytes() > 200 << 10 ? 1 << 14 : 1 << 12;
    long[] even = evenKeys(type, count);
    long[] few = Arrays.stream(even).map(key -> even[(int) (key & 15)]).toArray();
    long[] narrow = Arrays.stream(even).map(key -> key == even[0] ? key : key & 0xfff).toArray();
    long[] withNans =
        Arrays.stream(even).map(key -> key % 9 == 0 ? -1 - (key & 255) : key).toArray();
    for (long[] keys : List.of(even, few, narrow, withNans)) {
      sortEveryWay(type, keys, keys != even);
      List<Launch> launches = watcher.takeLaunches();
      assertThat(launches).allMatch(launch -> launch.sharedBytes() <= card);
      assertThat(launches)
          .extracting(launch -> launch.blocks() > 1)
          .containsExactly(true, true, true, false);
    }
  }

  private static int enoughToFinish(Keys type) {
    return (type.bits == Integer.SIZE ? 1 << 23 : 1 << 22) + 77;
  }

  private long[] evenKeys(Keys type, int count) {
    return random.longs().map(type::fromTop).filter(key -> !type.isNaN(key)).limit(count).toArray();
  }

  /** A crowd's keys differ only in their last two bits. */
  private void addCrowds(Keys type, long[] keys, int crowds) {
    long[] centres = evenKeys(type, crowds);
    for (int i = 0; i < crowds * CROWD; i++) {
      keys[i] = centres[i % crowds] ^ random.nextInt(4);
    }
  }

  /** Sorts indices, pairs, keys, and keys in place. Checks each, and returns their paths. */
  private List<Path> sortEveryWay(Keys type, long[] keys, boolean descending) {
    try (Scope p = BasePolicy.of(device).scope()) {
      return sortEveryWay(p, type, keys, p.copyOf(type.vec(keys)), descending);
    }
  }

  private <K> List<Path> sortEveryWay(
      Policy p, Keys type, long[] keys, MutableVec<K> xs, boolean descending) {
    Order<K> order = descending ? Order.descending() : Order.ascending();
    List<Path> paths = new ArrayList<>();

    // Indices that rise strictly by key and then by index are the one stable permutation.
    long[] indices = Sort.indices(p, xs, order).toLongArray();
    paths.add(watcher.takePath());
    long[] expected = Arrays.stream(indices).map(index -> keys[(int) index]).toArray();
    assertThat(indices.length).isEqualTo(keys.length);
    assertThat(
            IntStream.range(1, keys.length)
                .filter(
                    i -> {
                      int step = type.compare(expected[i - 1], expected[i]);
                      return step == 0 ? indices[i - 1] >= indices[i] : (step > 0) != descending;
                    })
                .findFirst())
        .as("the first rank out of order")
        .isEmpty();

    Vec<Integer> values = p.copyOf(Vec.of(IntStream.range(0, keys.length).toArray()));
    Pairs<K, Integer> pairs = Sort.pairs(p, xs, values, order);
    assertSame(type.read(pairs.keys()), expected);
    assertSame(Keys.I32.read(pairs.values()), indices);
    paths.add(watcher.takePath());

    assertSame(type.read(Sort.keys(p, xs, order)), expected);
    paths.add(watcher.takePath());

    Sort.inPlace(p, xs, order);
    assertSame(type.read(xs), expected);
    paths.add(watcher.takePath());
    return paths;
  }

  private static void assertSame(long[] actual, long[] expected) {
    assertThat(Arrays.mismatch(actual, expected)).as("the first rank that differs").isEqualTo(-1);
  }
}
