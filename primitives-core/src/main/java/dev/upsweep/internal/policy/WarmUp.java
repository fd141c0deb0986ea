package dev.upsweep.internal.policy;

import dev.upsweep.Along;
import dev.upsweep.Atomic;
import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.NdArray;
import dev.upsweep.Ops;
import dev.upsweep.Policy;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Scope;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.lambda.translate.Translator;
import dev.upsweep.spi.Backend;
import dev.upsweep.spi.Daemons;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * While a driver starts, makes ordinary calls on a backend that runs nothing, so that the JVM
 * loads, links and compiles what a program's first calls will need.
 */
final class WarmUp {
  private static final int ITEMS = 1 << 10;

  /** While the JIT has a backlog, it compiles a method only after about 2,000 calls. */
  private static final int SMALL_CALLS = 3_000;

  private record Row(int key, double amount) {}

  private enum Step {
    TRANSFER,
    SMALL_CALLS,
    SUM,
    SELECT,
    RECORDS,
    ACTION,
    SORT,
    SCAN,
    GROUPS,
    LENGTHS,
    AXES
  }

  /** Each thread's, of which the most widely needed come first. */
  private static final List<List<Step>> SHARES =
      List.of(
          List.of(Step.TRANSFER, Step.SMALL_CALLS, Step.SORT, Step.AXES),
          List.of(
              Step.SUM,
              Step.SELECT,
              Step.RECORDS,
              Step.ACTION,
              Step.SCAN,
              Step.GROUPS,
              Step.LENGTHS));

  private final List<Thread> threads;
  private volatile boolean stopped;

  WarmUp(Supplier<Backend> idle) {
    this(idle, e -> System.getLogger("dev.upsweep").log(Level.DEBUG, "A warm-up ended early", e));
  }

  WarmUp(Supplier<Backend> idle, Consumer<Throwable> onFailure) {
    threads =
        SHARES.stream().map(steps -> daemon(() -> call(idle.get(), steps), onFailure)).toList();
  }

  private static Thread daemon(Runnable work, Consumer<Throwable> onFailure) {
    return Daemons.create(
        "upsweep-warm-up",
        () -> {
          try {
            // A program that has no lambda is spared the agent.
            if (!Translator.watchesForSwaps()) {
              work.run();
            }
          } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            onFailure.accept(e);
          }
        });
  }

  void start() {
    threads.forEach(Thread::start);
  }

  /** It takes no further step. */
  void stop() {
    stopped = true;
  }

  void awaitEnd() {
    threads.forEach(Daemons::awaitEnd);
  }

  private void call(Backend idle, List<Step> steps) {
    Device device = new Device(idle, /* verifier= */ null);
    try (Scope p = BasePolicy.of(device).scope()) {
      MutableVec<Integer> xs = p.allocate(DType.I32, ITEMS);
      for (Step step : steps) {
        if (!stopped) {
          Object unused = take(step, p, xs);
        }
      }
    } finally {
      device.shutDown();
    }
  }

  private static Object take(Step step, Policy p, MutableVec<Integer> xs) {
    return switch (step) {
      case TRANSFER -> p.copyOf(Vec.of(new int[ITEMS])).toIntArray();
      case SMALL_CALLS -> {
        int greatest = 0;
        for (int call = 0; call < SMALL_CALLS; call++) {
          try (Scalar<Integer> result = Reduce.max(p, xs)) {
            greatest = result.join();
          }
        }
        yield greatest;
      }
      case SUM -> {
        int[] table = {1, 2};
        yield Reduce.sum(p, xs.map(x -> total(table, x)));
      }
      case SELECT -> Select.where(p, xs, x -> x > 0);
      case RECORDS -> p.copyOf(xs.map(x -> new Row(x, Math.exp(xs.get(x)))));
      case ACTION -> Transform.forEach(p, ITEMS, i -> Atomic.add(xs, i / 2, 1));
      case SORT -> Sort.keys(p, xs.map(x -> new Row(x, x)));
      case SCAN -> Scan.inclusive(p, xs, (a, b) -> a ^ b);
      case LENGTHS -> {
        Vec<Integer> above = Select.where(p, xs, x -> x > 0);
        yield Vec.zip(above, Select.where(p, xs, x -> x < 0), (a, b) -> a + b);
      }
      case AXES -> Along.max(p, NdArray.of(xs, 2, ITEMS / 2), 1);
      case GROUPS -> Reduce.grouped(p, xs, xs, Ops.sum());
    };
  }

  private static double total(int[] table, int x) {
    double total = 0;
    for (int i = 0; i < table.length && i < x; i++) {
      total += Math.max(table[i] * 0.5, x);
    }
    return total;
  }
}
