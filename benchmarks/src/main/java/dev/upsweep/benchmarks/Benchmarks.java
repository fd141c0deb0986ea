package dev.upsweep.benchmarks;

import dev.upsweep.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the benchmarks on {@link Policy#auto()} and prints Markdown. A wrong output fails the run; a
 * missed target is only shown.
 */
public final class Benchmarks {
  private static final String USAGE =
      "Usage: Benchmarks [--rival PROGRAM] [--rows REGEX] [--sizes 14,20,24,28]";

  private Benchmarks() {}

  public static void main(String[] args) {
    Map<String, String> options = new HashMap<>();
    for (int i = 0; i < args.length; i += 2) {
      if (!List.of("--rival", "--rows", "--sizes").contains(args[i]) || i + 1 == args.length) {
        throw new IllegalArgumentException("Cannot use " + args[i] + ". " + USAGE);
      }
      options.put(args[i], args[i + 1]);
    }
    List<Integer> sizes = sizes(options.getOrDefault("--sizes", "14,20,24,28"));
    Table table = new Table(System.out, Pattern.compile(options.getOrDefault("--rows", "")));
    Timing timing = new Timing(Policy.auto(), Duration.ofMillis(30));
    System.out.println("Policy: " + timing.policy().name() + ".");
    // Lambdas go first, so that their first calls really are the first.
    new LambdaBenchmarks(timing, table).run(Collections.max(sizes));
    new RuntimeBenchmarks(timing, table).run(Collections.max(sizes));
    if (options.containsKey("--rival")) {
      try (RivalProcess rival = new RivalProcess(Path.of(options.get("--rival")))) {
        compare(new Contest(timing, rival), table, sizes);
      }
    } else {
      compare(new Contest(timing, Rival.ABSENT), table, sizes);
    }
    System.exit(table.finish() ? 0 : 1);
  }

  static void compare(Contest contest, Table table, List<Integer> sizes) {
    new PrimitiveBenchmarks(contest, table).run(sizes);
    new SweepBenchmarks(contest, table).run(sizes);
  }

  private static List<Integer> sizes(String list) {
    if (!list.matches("([4-9]|[12][0-9]|30)(,([4-9]|[12][0-9]|30))*")) {
      throw new IllegalArgumentException("--sizes takes exponents from 4 to 30, not " + list);
    }
    return Stream.of(list.split(",")).map(log2 -> 1 << Integer.parseInt(log2)).toList();
  }
}
