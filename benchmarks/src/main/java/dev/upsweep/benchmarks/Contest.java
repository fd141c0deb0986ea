package dev.upsweep.benchmarks;

import static dev.upsweep.benchmarks.Table.number;

import dev.upsweep.Memory;
import dev.upsweep.MemoryUsage;
import dev.upsweep.Policy;
import dev.upsweep.Result;
import dev.upsweep.Scope;
import dev.upsweep.benchmarks.Rival.Form;
import dev.upsweep.benchmarks.Workload.Trial;
import java.util.ArrayList;
import java.util.List;

/** Runs one workload on our side and then the rival's, and requires that all outputs agree. */
record Contest(Timing timing, Rival rival) {
  /** What is measured. */
  enum Clocks {
    /** Device time alone. */
    DEVICE,
    /** Device time, our wall time and, where it is cheap, the JDK's. */
    ALL,
    /** Wall time, on both sides. */
    TO_COMPLETION
  }

  /**
   * Times in milliseconds, which are NaN where they were not taken, and sizes in bytes.
   *
   * @param scratch the peak of one call, beyond its inputs and outputs
   */
  record Score(
      double ours, double rival, double wall, double jdk, long input, long output, long scratch) {
    double ratio() {
      return rival / ours;
    }

    long memory() {
      return input + output + scratch;
    }
  }

  Score run(Workload workload, Input input, int size, Clocks clocks) {
    Policy policy = timing.policy();
    try (Scope scope = policy.scope()) {
      Data data = new Data(scope, size, input);
      Trial trial = workload.prepare().apply(data);
      scope.synchronize();

      Memory.resetPeak(policy);
      Result result = trial.output().get();
      result.await();
      MemoryUsage usage = Memory.usage(policy);
      long checksum = Checksum.of(scope, result);
      long output = Checksum.vectors(result).stream().mapToLong(Data::bytes).sum();
      result.close();

      int repeats = Timing.repeats(size);
      boolean toCompletion = clocks == Clocks.TO_COMPLETION;
      double ours =
          toCompletion
              ? timing.thorough().callToResultInBudget(repeats, trial.call())
              : timing.device(repeats, trial.call());
      double wall =
          clocks == Clocks.ALL
              ? timing.brief().callToResultInBudget(repeats, trial.call())
              : Double.NaN;

      List<Form> forms =
          rival.measure(
              new Rival.Request(
                  workload.label(), input, size, timing.budgetMillis(), toCompletion));
      List<Form> answers = new ArrayList<>(forms);
      double jdk = Double.NaN;
      if (forms.isEmpty() || (clocks == Clocks.ALL && size <= trial.largestForJdk())) {
        Baseline baseline = trial.jdk().get();
        jdk = baseline.millis();
        answers.add(new Form("the JDK", jdk, baseline.checksum()));
      }
      requireAgreement(new Form("ours", ours, checksum), answers);
      long scratch = usage.peakLiveBytes() - usage.liveBytes();
      return new Score(ours, Rival.fastest(forms), wall, jdk, data.bytes(), output, scratch);
    } finally {
      leaveRoomForTheRival(policy);
    }
  }

  private static void requireAgreement(Form ours, List<Form> others) {
    if (others.stream().anyMatch(other -> other.checksum() != ours.checksum())) {
      List<String> all = new ArrayList<>(List.of(describe(ours)));
      others.forEach(other -> all.add(describe(other)));
      throw new IllegalStateException("the checksums differ: " + String.join("; ", all));
    }
  }

  private static String describe(Form form) {
    return "%s %x in %s ms".formatted(form.name(), form.checksum(), number(form.millis()));
  }

  private static void leaveRoomForTheRival(Policy policy) {
    MemoryUsage usage = Memory.usage(policy);
    if (usage.cachedBytes() > usage.totalBytes() / 3) {
      Memory.trim(policy);
    }
  }
}
