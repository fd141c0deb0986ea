package dev.upsweep.spi;

import org.jspecify.annotations.Nullable;

/**
 * An order of items by their first leaves.
 *
 * @param precedes whether one key comes strictly before another; null for the natural order
 * @param descending reverses the natural order
 */
public record KeyOrder(int leaves, boolean descending, @Nullable BoundFunction precedes) {}
