package dev.upsweep.lambda;

import java.util.Locale;

/** A method as bytecode refers to it. The owner is an internal name. */
record MethodName(String owner, String name, String descriptor) {
  Signature signature() {
    return Signature.of(descriptor);
  }

  /** The name as an enum's constant would have it. */
  String constantName() {
    return name.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
  }
}
