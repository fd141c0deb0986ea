package dev.upsweep.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Policy;
import dev.upsweep.benchmarks.Rival.Form;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Checks the benchmarks' outputs and bookkeeping on the reference, and none of their times. */
class BenchmarksTest {
  private static final long SORTED = Baseline.sort(Input.UNIFORM.hostInts(16)).checksum();

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Timing timing = new Timing(Policy.reference(), Duration.ZERO);

  @Test
  @Tag("slow")
  void everyBenchmarkRunsAndAgreesWithTheJdk() {
    Table table = table("^(?!sweep)");
    new LambdaBenchmarks(timing, table).run(1 << 10);
    new RuntimeBenchmarks(timing, table).run(1 << 10);
    Benchmarks.compare(new Contest(timing, Rival.ABSENT), table, List.of(1001));
    assertThat(table.finish()).as(this::output).isTrue();
    assertThat(output()).contains("five maps", "JVM start", "| warp scan | 1,001 |", "completion");
  }

  @Test
  @Tag("slow")
  void theSweepAgreesWithTheJdkOnEveryDistribution() {
    assertThat(run("sweep", Rival.ABSENT)).as(this::output).isTrue();
    assertThat(output()).contains("| sweep merge keys | 2^4 |", "| growth of histogram 4096 |");
  }

  @Test
  void theRivalsFastestFormCounts() {
    Rival rival = request -> List.of(new Form("radix", 3, SORTED), new Form("merge", 2, SORTED));
    assertThat(run("^sort i32", rival)).isTrue();
    assertThat(output()).containsPattern("sort i32 \\| 2\\^4 \\| \\S+ \\| 2 \\|");
  }

  @Test
  void aWrongOutputOfAnyFormFailsTheRun() {
    Rival rival = request -> List.of(new Form("radix", 3, 7), new Form("merge", 2, SORTED));
    assertThat(run("^sort i32", rival)).isFalse();
    assertThat(output()).contains("| sort i32 | 2^4 | FAILED", "radix 7 in 3 ms");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aRivalThatDiesLosesOnlyThatRow(@TempDir Path folder) throws IOException {
    Path program = folder.resolve("rival");
    Files.writeString(
        program,
        """
        #!/bin/sh
        echo CUB mock
        while read -r request; do
          case "$request" in sum*) echo out of memory; exit 3;; esac
          printf 'radix\\t2.5\\t%d\\ndone\\n'
        done
        """
            .formatted(SORTED));
    assertThat(program.toFile().setExecutable(true)).isTrue();
    try (RivalProcess rival = new RivalProcess(program)) {
      assertThat(run("^(sum|sort) i32", rival)).isFalse();
    }
    assertThat(output())
        .contains("CUB mock", "FAILED sum i32 2^4", "status 3 [out of memory]")
        .containsPattern("sort i32 \\| 2\\^4 \\| \\S+ \\| 2.5 \\|");
  }

  @Test
  void aSelectionOfNothingFailsTheRun() {
    assertThat(run("no such row", Rival.ABSENT)).isFalse();
  }

  @Test
  void theHeadlineTargetIsForItsSizeAlone() {
    Target target = Workloads.named("top 1000").target();
    assertThat(List.of(1 << 14, 1 << 24, 1 << 28).stream().map(size -> target.at(size).ratio()))
        .containsExactly(0.0, 0.9, 1.0);
  }

  @Test
  void inputsAreWhatTheirNamesSay() {
    int n = 1 << 14;
    assertThat(Input.UNIFORM.items(5, 64).toLongArray())
        .isEqualTo(new SplittableRandom(0).longs(5).toArray());
    assertThat(Input.SORTED.hostInts(n)).isSorted();
    assertThat(Arrays.stream(Input.SIXTEEN.hostInts(n)).distinct().count()).isEqualTo(16);
    assertThat(Arrays.stream(Input.PERMUTATION.hostInts(n)).distinct().count()).isEqualTo(n);
    assertThat(Arrays.stream(Input.RUNS.hostInts(n)).distinct().count())
        .isBetween(n / 16L, n / 16L + 1);
    assertThat(Lengths.MANY_EMPTY.offsets(n)).hasSize(n + n / 4096 + 1);
  }

  private boolean run(String rows, Rival rival) {
    Table table = table(rows);
    Benchmarks.compare(new Contest(timing, rival), table, List.of(16));
    return table.finish();
  }

  private Table table(String rows) {
    return new Table(new PrintStream(printed, true, UTF_8), Pattern.compile(rows));
  }

  private String output() {
    return printed.toString(UTF_8);
  }
}
