package dev.upsweep.internal;

import dev.upsweep.Vec;

/**
 * A vector whose {@code get}, {@code set} and {@code size} the translator makes instructions of. It
 * inlines those of any other, as it does any captured object's methods.
 */
public sealed interface IntrinsicVec<T> extends Vec<T> permits View.Lazy, StridedView, ScalarView {}
