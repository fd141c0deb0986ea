package dev.upsweep.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.Op;
import dev.upsweep.Ops;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A user's function or order, ready to travel with tasks. It is a copy, so that every run of a task
 * sees the captured values as they were at the call.
 */
final class Shipped<F extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1;

  /** A copy of one of these would be a mere lambda: not precompiled, and blind to U64. */
  private static final List<Op<?>> BUILT_IN =
      List.of(Ops.sum(), Ops.product(), Ops.min(), Ops.max(), Ops.and(), Ops.or(), Ops.xor());

  private final F function;
  private final int builtIn;

  /** Errors call the function {@code name}. */
  Shipped(F function, String name) {
    this.builtIn = BUILT_IN.indexOf(requireNonNull(function, name));
    this.function = copy(function, name);
  }

  boolean isBuiltIn() {
    return builtIn >= 0;
  }

  @SuppressWarnings("unchecked")
  F get() {
    return isBuiltIn() ? (F) BUILT_IN.get(builtIn) : function;
  }

  @SuppressWarnings("unchecked")
  private static <F> F copy(F function, String name) {
    // No one class loader need know all of the classes, so they are remembered as they are written.
    Map<String, Class<?>> classes = new HashMap<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      try (ObjectOutputStream out =
          new ObjectOutputStream(bytes) {
            @Override
            protected void annotateClass(Class<?> type) {
              classes.put(type.getName(), type);
            }
          }) {
        out.writeObject(function);
      }
      try (ObjectInputStream in =
          new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) {
              return requireNonNull(classes.get(type.getName()));
            }
          }) {
        return (F) in.readObject();
      }
    } catch (NotSerializableException e) {
      throw new IllegalArgumentException(
          name
              + " cannot travel to the executors: it captures a "
              + e.getMessage()
              + ", which is not Serializable. Capture primitives, arrays of them, or Serializable"
              + " records.",
          e);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalArgumentException(name + " does not survive serialization: " + e, e);
    }
  }
}
