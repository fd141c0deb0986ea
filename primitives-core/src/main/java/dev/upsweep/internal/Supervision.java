package dev.upsweep.internal;

import dev.upsweep.Progress;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who hears of a streamed call's progress, and what cancels it. */
record Supervision(@Nullable Consumer<Progress> listener, @Nullable BooleanSupplier cancelled) {
  static final Supervision NONE = new Supervision(null, null);
}
