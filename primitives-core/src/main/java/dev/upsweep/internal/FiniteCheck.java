package dev.upsweep.internal;

import dev.upsweep.Pairs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A policy's check for NaNs and infinities. A call hands its views and actions to the static
 * methods, which return them as they are if the policy has no check. Otherwise it gets others,
 * whose lambdas throw, so no backend knows of the check.
 */
public final class FiniteCheck {
  // Both change only in a backward pass, which has a check of its own.
  private final Map<Allocation, String> gradients = new HashMap<>();
  private @Nullable CallSite reversed;

  FiniteCheck() {}

  private static @Nullable FiniteViews views(StreamPolicy policy) {
    FiniteCheck check = policy.context().finite();
    if (check == null) {
      return null;
    }
    CallSite forward = check.reversed;
    CallSite site =
        forward == null
            ? CallSite.here()
            : new CallSite("the backward pass of " + forward.call(), forward.place());
    return new FiniteViews(new FiniteFunctions(site, check.gradients));
  }

  static boolean isOn(StreamPolicy policy) {
    return policy.context().finite() != null;
  }

  static UserFunction action(StreamPolicy policy, UserFunction action) {
    FiniteViews views = views(policy);
    return views == null ? action : views.functions().checking(action);
  }

  /** The views, with their loads checked. */
  static List<Node> loads(StreamPolicy policy, List<Node> nodes) {
    FiniteViews views = views(policy);
    return views == null ? nodes : nodes.stream().map(views::loads).toList();
  }

  /** A view whose items a call consumes, with those and its loads checked. */
  public static Node operands(StreamPolicy policy, Node items) {
    FiniteViews views = views(policy);
    return views == null ? items : views.operands(items);
  }

  /** As {@link #operands(StreamPolicy, Node)}, for each of a call's inputs. */
  public static List<Node> operands(StreamPolicy policy, List<Node> inputs) {
    FiniteViews views = views(policy);
    return views == null ? inputs : inputs.stream().map(views::operands).toList();
  }

  /** The inputs of a scatter that stores its items to {@code out}, where they may overflow. */
  public static List<Node> scattered(StreamPolicy policy, List<Node> inputs, Node out) {
    FiniteViews views = views(policy);
    if (views == null) {
      return inputs;
    }
    Copies.requireStorable(inputs.get(0).type(), out);
    List<Node> checked = new ArrayList<>(inputs);
    checked.replaceAll(views::operands);
    if (checked.get(0).type() != out.type()) {
      checked.set(0, views.stored(checked.get(0), out, Reorderings.checked(checked.get(1), out)));
    }
    return checked;
  }

  /** The policy for the rest of a call whose inputs have their checks, or are exempt. */
  public static StreamPolicy off(StreamPolicy policy) {
    return isOn(policy) ? policy.checkedBy(null) : policy;
  }

  /** A view that is stored to {@code out}, or to new memory if that is null. */
  static Node stored(StreamPolicy policy, Node items, @Nullable Node out) {
    FiniteViews views = views(policy);
    return views == null ? items : views.stored(views.loads(items), out);
  }

  /** Memory that a command has just filled for {@code out}, as a view that checks it. */
  static Node result(StreamPolicy policy, Node filled, Node out) {
    FiniteViews views = views(policy);
    return views == null ? filled : views.stored(filled, out);
  }

  /**
   * Follows a job that has filled some memory with one that checks it, and spoils it if need be.
   */
  static Job results(StreamPolicy policy, Node out, Job job) {
    // A placed node is written from a temporary, which is checked on its way.
    return !isOn(policy) || out.isPlaced() || Gradient.floats(out.type()).isEmpty()
        ? job
        : Copies.copy(off(policy), result(policy, out, out), out);
  }

  /** As {@link #results(StreamPolicy, Node, Job)}, for the values of a new result. */
  public static <P extends Pairs<?, ?>> P results(StreamPolicy policy, P pairs) {
    if (isOn(policy)) {
      results(policy, View.node(pairs.values(), "values"), Job.NONE);
    }
    return pairs;
  }

  /** Terms for the gradient of a stored node, at positions in its allocation. */
  static Gradient terms(StreamPolicy policy, Gradient terms, Node stored, Positions at) {
    FiniteViews views = views(policy);
    return views == null
        ? terms
        : terms.map(leaf -> views.added(leaf, at.indices(), gradientOf(stored)));
  }

  private static String gradientOf(Node memory) {
    return "the gradient of " + memory.base().memory().handle().description();
  }

  /** The policy for one backward pass. */
  static StreamPolicy forPass(StreamPolicy policy) {
    return isOn(policy) ? policy.checkedBy(new FiniteCheck()) : policy;
  }

  /** Tells a pass's check which call it has got to. */
  static void reversing(StreamPolicy pass, CallSite forward) {
    FiniteCheck check = pass.context().finite();
    if (check != null) {
      check.reversed = forward;
    }
  }

  /** Tells a pass's check whose gradient some columns are. */
  static void name(StreamPolicy pass, Gradient columns, Node memory) {
    FiniteCheck check = pass.context().finite();
    if (check != null) {
      for (Node column : columns.leaves().values()) {
        check.gradients.put(column.allocation(), gradientOf(memory));
      }
    }
  }
}
