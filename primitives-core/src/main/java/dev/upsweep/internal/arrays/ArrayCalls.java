package dev.upsweep.internal.arrays;

import dev.upsweep.DType;
import dev.upsweep.GpuArrays.Choice;
import dev.upsweep.IndexFn;
import dev.upsweep.Op;
import dev.upsweep.Order;
import dev.upsweep.Pending;
import dev.upsweep.Policy;
import dev.upsweep.Pred;
import dev.upsweep.Reduce;
import dev.upsweep.Scalar;
import dev.upsweep.Scan;
import dev.upsweep.Select;
import dev.upsweep.Sort;
import dev.upsweep.Transform;
import dev.upsweep.Vec;
import dev.upsweep.internal.arrays.ArrayRouter.Cost;
import dev.upsweep.internal.arrays.ArrayRouter.Risk;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.UserFunction;
import dev.upsweep.internal.expr.Uses;
import dev.upsweep.internal.vec.Sources;
import dev.upsweep.internal.vec.View;
import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.Ir;
import dev.upsweep.lambda.IrFunction;
import dev.upsweep.lambda.Operation;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.host.ArrayBuffer;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code GpuArrays}, on an array of any primitive type, and what each should cost.
 * False or null leaves a call to the JDK, which is also what refuses a bad argument.
 */
public record ArrayCalls(ArrayRouter router) {
  private static final int LEAST_TO_RANK = 1 << 12;
  private static final int LEAST_TO_SORT = 1 << 14;
  private static final int LEAST_FOR_A_PASS = 1 << 18;

  // Nanoseconds an item on one thread. Those of comparison sorts are for each halving.
  private static final double QUICKSORT = 3;
  private static final double VECTOR_QUICKSORT = 0.5;
  private static final double BOXED_SORT = 8;
  private static final double RADIX_SORT = 12;
  private static final double KEY_AND_MOVE = 20;
  private static final double JDK_PASS = 0.3;
  private static final double JDK_FILTER = 2;
  private static final double CPU_PASS = 0.5;
  private static final double INSTRUCTION = 0.2;

  private static final int VECTOR_LANES = 8;

  /** A parallel sort, ours or the JDK's, gains little from more threads. */
  private static final int SORT_THREADS = 6;

  private static final int RISING_SAMPLES = 16;

  private static final boolean JDK_SORTS_WITH_VECTORS =
      Runtime.version().feature() >= 22 && "amd64".equals(System.getProperty("os.arch"));

  private static final Choice SMALL = ArrayRouter.byJdk("the array is small");
  private static final Choice REFUSED = ArrayRouter.byJdk("an argument is not valid");
  private static final Choice RUNS =
      ArrayRouter.byJdk("the array seems to be in long runs, which the JDK merges");
  private static final Choice NARROW = ArrayRouter.byJdk("the JDK sorts narrow types by counting");
  private static final Choice PLAIN =
      ArrayRouter.byJdk("the function's type is not Serializable, so its code cannot be read");
  private static final Choice NESTED =
      ArrayRouter.byJdk(
          "the function reads an array of arrays or of records, which a backend would copy whole");
  private static final Choice READS_TARGET =
      ArrayRouter.byJdk("the function may read the array that it fills");

  /** A refusal costs more than many a call, so it is remembered. */
  private static final ClassValue<AtomicReference<@Nullable Choice>> UNTRANSLATABLE =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Choice> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private static final FillLoop.PerGenerator FILL_LOOPS = new FillLoop.PerGenerator();

  public static void noteNarrowType() {
    ArrayRouter.note(NARROW);
  }

  public static void notePlainFunction() {
    ArrayRouter.note(PLAIN);
  }

  private static boolean declines(Object array, int from, int to, int least) {
    boolean valid = from >= 0 && from <= to && to <= Array.getLength(array);
    if (valid && to - from >= least) {
      return false;
    }
    ArrayRouter.note(valid ? SMALL : REFUSED);
    return true;
  }

  private static double halvings(int items) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(items);
  }

  private static double quicksort(int items) {
    return (JDK_SORTS_WITH_VECTORS ? VECTOR_QUICKSORT : QUICKSORT) * halvings(items);
  }

  /** The router divides this by all the threads that share the work. */
  private double radixSort(int items) {
    return RADIX_SORT * Math.max(1, (double) router.threadsFor(items) / SORT_THREADS);
  }

  public boolean sort(Object array, int from, int to, boolean parallel) {
    if (declines(array, from, to, LEAST_TO_SORT)) {
      return false;
    }
    ArrayRange range = new ArrayRange(array, from, to);
    if (range.seemsToHaveLongRuns()) {
      ArrayRouter.note(RUNS);
      return false;
    }
    int size = range.size();
    // The JDK forks for far fewer items than we do.
    int jdkThreads = parallel ? Math.min(router.threadsFor(Integer.MAX_VALUE), SORT_THREADS) : 1;
    Cost cost =
        new Cost(size, quicksort(size) / jdkThreads, radixSort(size), 2 * range.type().bytes());
    return completes(
        cost, range, Risk.OVERWRITES, p -> Sort.inPlace(p, range.vector(), Order.ascending()));
  }

  /** {@code op} is the user's {@code function}, on boxes. */
  public <T> boolean prefix(Object array, int from, int to, Object function, Op<T> op) {
    if (declines(array, from, to, LEAST_FOR_A_PASS)) {
      return false;
    }
    ArrayRange range = new ArrayRange(array, from, to);
    ElementType type = ElementType.of(range.type());
    Closure closure = translate(function, () -> UserFunction.of(op, type, type));
    if (closure == null || readsTarget(closure, array)) {
      return false;
    }
    // Both make two passes. The tree applies the operator once more.
    double work = work(closure);
    Cost cost =
        new Cost(
            range.size(),
            2 * (JDK_PASS + work) / router.threadsFor(range.size()),
            2 * CPU_PASS + 3 * work,
            gpuBytes(closure, range, 2));
    return completes(
        cost,
        range,
        Risk.OVERWRITES,
        p -> Scan.inclusiveInto(p, range.<T>vector(), op, range.<T>vector()));
  }

  public <T> boolean setAll(
      Object array, int length, boolean parallel, Object function, IndexFn<T> generator) {
    if (declines(array, 0, length, LEAST_FOR_A_PASS)) {
      return false;
    }
    if (setsAllOnBackend(array, length, parallel, function, generator)) {
      return true;
    }
    if (!parallel) {
      FILL_LOOPS.get(function.getClass()).accept(array, function);
    }
    return !parallel;
  }

  private <T> boolean setsAllOnBackend(
      Object array, int length, boolean parallel, Object function, IndexFn<T> generator) {
    Closure closure = translate(function, () -> UserFunction.of(generator));
    if (closure == null || readsTarget(closure, array)) {
      return false;
    }
    ArrayRange range = new ArrayRange(array, 0, length);
    double loop = JDK_PASS + jdkWork(closure);
    Cost cost =
        new Cost(
            length,
            loop / (parallel ? router.threadsFor(length) : 1),
            loop + CPU_PASS + captureWork(closure),
            gpuBytes(closure, range, 1));
    Risk risk = closure.function().sites().isEmpty() ? Risk.NONE : Risk.OVERWRITES;
    return completes(
        cost,
        range,
        risk,
        p -> Transform.copy(p, Vec.tabulate(length, generator), range.<T>vector()));
  }

  public <T> @Nullable T reduce(
      Object array, int length, BiFunction<Policy, Vec<T>, Scalar<T>> reduction) {
    if (declines(array, 0, length, LEAST_FOR_A_PASS)) {
      return null;
    }
    ArrayRange range = new ArrayRange(array, 0, length);
    Cost cost = new Cost(length, JDK_PASS, CPU_PASS, range.type().bytes());
    return router.run(cost, range, Risk.NONE, p -> reduction.apply(p, range.vector()).join());
  }

  public <T> @Nullable Long count(Object array, int length, Object function, Pred<T> test) {
    return tested(
        array,
        length,
        function,
        test,
        1,
        (p, xs) -> Reduce.count(p, xs.map(x -> test.test(x))).join());
  }

  public <T, A> @Nullable A filter(A array, int length, Object function, Pred<T> keep) {
    return tested(
        array, length, function, keep, 2, (p, xs) -> download(p, Select.where(p, xs, keep), array));
  }

  private <T, R> @Nullable R tested(
      Object array,
      int length,
      Object function,
      Pred<T> test,
      int passes,
      BiFunction<Policy, Vec<T>, R> call) {
    if (declines(array, 0, length, LEAST_FOR_A_PASS)) {
      return null;
    }
    ArrayRange range = new ArrayRange(array, 0, length);
    Closure closure =
        translate(function, () -> UserFunction.ofTest(test, View.node(range.vector(), "array")));
    if (closure == null) {
      return null;
    }
    Cost cost =
        new Cost(
            length,
            JDK_FILTER + work(closure),
            passes * (2 * CPU_PASS + work(closure) + captureWork(closure)),
            gpuBytes(closure, range, passes));
    return router.run(cost, range, Risk.NONE, p -> call.apply(p, range.vector()));
  }

  public int @Nullable [] argsort(Object array, int length) {
    if (declines(array, 0, length, LEAST_TO_RANK)) {
      return null;
    }
    ArrayRange range = new ArrayRange(array, 0, length);
    Cost cost =
        new Cost(
            length,
            BOXED_SORT * halvings(length),
            2 * radixSort(length),
            range.type().bytes() + Integer.BYTES);
    return router.run(cost, range, Risk.NONE, p -> ranking(p, range.vector()));
  }

  private static <T> int[] ranking(Policy p, Vec<T> keys) {
    Vec<Integer> indices = Vec.range(keys.size()).cast(DType.I32);
    return download(p, Sort.pairs(p, keys, indices, Order.ascending()).values(), new int[0]);
  }

  static boolean declinesToRank(int objects) {
    if (objects < LEAST_TO_RANK) {
      ArrayRouter.note(SMALL);
    }
    return objects < LEAST_TO_RANK;
  }

  /** The permutation that sorts some objects. It asks for their keys only if it will use them. */
  int @Nullable [] rank(Object[] objects, IntBinaryOperator compareAt, Supplier<Object> keys) {
    int length = objects.length;
    // The JDK's merges of objects also gallop past items that are only a little out of place.
    boolean rises =
        IntStream.range(1, RISING_SAMPLES)
            .map(sample -> sample * (length / RISING_SAMPLES))
            .allMatch(at -> compareAt.applyAsInt(at - length / RISING_SAMPLES, at) <= 0);
    if (rises || ArrayRange.seemsToHaveLongRuns(length, compareAt)) {
      ArrayRouter.note(RUNS);
      return null;
    }
    int jdkThreads = Math.max(1, Math.min(router.threads(), length / ObjectMerges.LEAST_RUN));
    // What the host does for any backend comes off the time to beat.
    double spare =
        BOXED_SORT * halvings(length) / jdkThreads - KEY_AND_MOVE / router.threadsFor(length);
    return router.run(
        new Cost(length, spare, 2 * radixSort(length), Long.BYTES + Integer.BYTES),
        new ArrayRange(objects, 0, length),
        Risk.NONE,
        p -> ranking(p, Sources.wrapArray(keys.get())));
  }

  public <A> @Nullable A topK(A array, int length, int k) {
    Extent.notNegative(k, "k");
    if (declines(array, 0, length, LEAST_TO_SORT)) {
      return null;
    }
    ArrayRange range = new ArrayRange(array, 0, length);
    double sorted = Math.min(1, 8 * Math.sqrt((double) k / length));
    Cost cost =
        new Cost(
            length,
            quicksort(length),
            30 * CPU_PASS + 2 * radixSort(length) * sorted,
            range.type().bytes());
    return router.run(
        cost,
        range,
        Risk.NONE,
        p -> download(p, Select.topK(p, range.vector(), k, Order.descending()).keys(), array));
  }

  @SuppressWarnings("unchecked")
  private static <T, A> A download(Policy p, Vec<T> items, A like) {
    A array = (A) Array.newInstance(like.getClass().getComponentType(), (int) items.size());
    Transform.copy(p, items, Sources.wrapArray(array)).await();
    return array;
  }

  private boolean completes(
      Cost cost, ArrayRange range, Risk risk, Function<Policy, Pending> call) {
    Function<Policy, Pending> awaited =
        p -> {
          Pending pending = call.apply(p);
          pending.await();
          return pending;
        };
    return router.run(cost, range, risk, awaited) != null;
  }

  private static @Nullable Closure translate(Object function, Supplier<UserFunction> translator) {
    AtomicReference<@Nullable Choice> known = UNTRANSLATABLE.get(function.getClass());
    Choice refusal = known.get();
    if (refusal == null) {
      try {
        Closure closure = translator.get().translation().bind();
        if (closure.flattened().isEmpty()) {
          return closure;
        }
        refusal = NESTED;
      } catch (RuntimeException e) {
        refusal = ArrayRouter.byJdk("the function cannot be translated: " + e.getMessage());
        known.set(capturesFunction(function) ? null : refusal);
      }
    }
    ArrayRouter.note(refusal);
    return null;
  }

  /** Then the fault may be the captured one's, and the next instance may capture another. */
  private static boolean capturesFunction(Object function) {
    return Stream.of(function.getClass().getDeclaredFields())
        .anyMatch(field -> field.getType().isAnnotationPresent(FunctionalInterface.class));
  }

  /** A captured vector may wrap the array. */
  private static boolean readsTarget(Closure closure, Object array) {
    boolean reads =
        closure.sequences().stream().anyMatch(read -> array.equals(read) || read instanceof Vec);
    if (reads) {
      ArrayRouter.note(READS_TARGET);
    }
    return reads;
  }

  private static double work(Closure closure) {
    return INSTRUCTION * closure.function().size();
  }

  /** In a plain loop the JIT vectorises a function that has no branch and no costly operation. */
  private static double jdkWork(Closure closure) {
    IrFunction code = closure.function();
    boolean isCheap = code.size() < 2 * code.blocks().get(0).instructions().size() + 2;
    return work(closure) / (code.blocks().size() == 1 && isCheap ? VECTOR_LANES : 1);
  }

  /** A read of a captured array costs the CPU backend more than it does the JDK. */
  private static double captureWork(Closure closure) {
    IrFunction code = closure.function();
    return 4 * CPU_PASS * IntStream.range(0, code.sequences().size()).map(code::loads).sum();
  }

  private static double gpuBytes(Closure closure, ArrayRange range, int crossings) {
    if (Uses.instructions(closure.function()).stream().anyMatch(ArrayCalls::differsOnGpu)) {
      return Double.POSITIVE_INFINITY;
    }
    double captured = 0;
    for (Object sequence : closure.sequences()) {
      if (!(sequence instanceof Vec)) {
        ArrayBuffer buffer = ArrayBuffer.of(sequence);
        captured += (double) buffer.length() * buffer.elementBytes();
      }
    }
    return crossings * range.type().bytes() + captured / range.size();
  }

  private static boolean differsOnGpu(Ir.Instruction instruction) {
    return instruction instanceof Ir.Compute compute
        && compute.operation().compareTo(Operation.SIN) >= 0;
  }
}
