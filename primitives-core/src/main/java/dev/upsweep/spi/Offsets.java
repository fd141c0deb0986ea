package dev.upsweep.spi;

import org.jspecify.annotations.Nullable;

/**
 * Where segments lie: each reaches from its offset to the next. An offset past the last item counts
 * as the number of items. After a failure the offsets may be in any order, which must do no harm.
 *
 * @param starts consecutive U32s or I64s, one more than the segments; null if offset s is {@code s
 *     * step}
 * @param longest no segment is longer
 */
public record Offsets(@Nullable Column starts, long step, Length segments, long longest) {}
