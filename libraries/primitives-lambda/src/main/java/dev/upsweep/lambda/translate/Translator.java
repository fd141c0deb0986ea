package dev.upsweep.lambda.translate;

import dev.upsweep.lambda.Closure;
import dev.upsweep.lambda.FailureSite;
import dev.upsweep.lambda.Sequences;
import dev.upsweep.lambda.Translation;
import dev.upsweep.lambda.UntranslatableException;
import dev.upsweep.lambda.ValueType;
import dev.upsweep.lambda.cache.Compiled;
import dev.upsweep.lambda.cache.ShapeTree;
import dev.upsweep.lambda.cache.Snapshot;
import dev.upsweep.lambda.classfile.LambdaForm;
import dev.upsweep.lambda.classfile.LoadedCode;
import dev.upsweep.lambda.classfile.Refusal;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns lambdas into IR, once for each shape: the lambda's code, its parameter types, and the
 * classes of the objects that it reaches. Thread-safe. Its cache keeps neither captured values nor
 * class loaders alive.
 */
public final class Translator {
  private static final Object FINITE = new Object();

  private final Sequences sequences;
  private final boolean preferRegisters;
  private final ClassValue<ShapeTree> shapes = new Shapes();

  private static final class Shapes extends ClassValue<ShapeTree> {
    @Override
    protected ShapeTree computeValue(Class<?> type) {
      if (!LambdaForm.isLambda(type)) {
        String kind = type.isAnonymousClass() ? "an anonymous class, " : "the class ";
        throw new Refusal(
                "is an instance of " + kind + type.getName(),
                "Pass a lambda, or a method reference such as object::apply.")
            .atCaller();
      }
      return new ShapeTree();
    }
  }

  public Translator(Sequences sequences) {
    this(sequences, /* preferRegisters= */ false);
  }

  private Translator(Sequences sequences, boolean preferRegisters) {
    this.sequences = sequences;
    this.preferRegisters = preferRegisters;
  }

  /** Whether this JVM may swap code, so that any translation loads an agent to hear of it. */
  public static boolean watchesForSwaps() {
    return LoadedCode.isSwappable(Translator.class);
  }

  /** One that selects the elements of short local arrays, however they are indexed. */
  public Translator preferringRegisters() {
    return new Translator(sequences, /* preferRegisters= */ true);
  }

  /**
   * Translates a lambda or method reference of any serializable functional interface.
   *
   * @param parameters the types that it will be called with
   * @param effects whether it may write to the arrays and vectors that it captures
   * @throws UntranslatableException if a GPU cannot run it
   */
  public Translation translate(Serializable lambda, List<ValueType> parameters, boolean effects) {
    return translate(lambda, parameters, effects, /* finite= */ false);
  }

  /**
   * As {@link #translate(Serializable, List, boolean)}.
   *
   * @param finite whether each float that it loads, stores or adds is checked, at a site that has
   *     an {@link FailureSite#access}
   */
  public Translation translate(
      Serializable lambda, List<ValueType> parameters, boolean effects, boolean finite) {
    ShapeTree root = shapes.get(lambda.getClass());
    ShapeTree tree = finite ? root.branch(FINITE) : root;
    for (ValueType parameter : parameters) {
      tree = tree.branch(parameter);
    }
    return new Checked(lambda, List.copyOf(parameters), effects, finite, tree.branch(effects));
  }

  private record Match(Compiled code, Snapshot snapshot) {}

  private final class Checked implements Translation {
    private final Object lambda;
    private final List<ValueType> parameters;
    private final boolean effects;
    private final boolean finite;
    private final ShapeTree tree;
    private final @Nullable ValueType resultType;
    private final Snapshot.@Nullable Opened opened;

    Checked(
        Object lambda,
        List<ValueType> parameters,
        boolean effects,
        boolean finite,
        ShapeTree tree) {
      this.lambda = lambda;
      this.parameters = parameters;
      this.effects = effects;
      this.finite = finite;
      this.tree = tree;
      Match match = match(null);
      resultType = match.code().resultType();
      opened = match.snapshot().opened();
    }

    @Override
    public @Nullable ValueType resultType() {
      return resultType;
    }

    @Override
    public Closure bind() {
      Match match = match(opened);
      ValueType now = match.code().resultType();
      if (!Objects.equals(now, resultType)) {
        throw compilation(match.snapshot())
            .located(
                new Refusal(
                    "returned " + resultType + " when it was passed in, but now returns " + now,
                    "A field that it reads has changed its type."));
      }
      return match.code().bind(match.snapshot());
    }

    @Override
    public String nameOf(Object array) {
      Compilation again = compilation(new Snapshot(sequences, lambda, opened));
      again.run(parameters);
      return again.captures.nameOf(array);
    }

    private Compilation compilation(Snapshot snapshot) {
      return new Compilation(sequences, snapshot, effects, finite, preferRegisters);
    }

    private Match match(Snapshot.@Nullable Opened known) {
      Snapshot snapshot = new Snapshot(sequences, lambda, known);
      Compiled code = find(snapshot);
      if (code == null) {
        snapshot = new Snapshot(sequences, lambda, snapshot.opened());
        Compilation compilation = compilation(snapshot);
        Compiled fresh = compilation.run(parameters);
        code = tree.add(compilation.captures.observations(), fresh);
      }
      return new Match(code, snapshot);
    }

    private @Nullable Compiled find(Snapshot snapshot) {
      try {
        return tree.find(snapshot);
      } catch (Refusal refusal) {
        throw compilation(snapshot).located(refusal);
      }
    }
  }
}
