// Where segments start. After a failure the offsets may be in any order, so kernels trust only that they are in range.
#pragma once

#include "block/tile.cuh"

namespace upsweep {

struct Offsets {
  // Null if every segment but the last has `step` items.
  const void* starts;
  u64 is_narrow;
  u64 step;
  Length segments;

  __device__ u64 at(u64 segment, u64 items) const {
    if (is_narrow) return min(u64(static_cast<const u32*>(starts)[segment]), items);
    return min(starts ? static_cast<const u64*>(starts)[segment] : segment * step, items);
  }

  // The last segment from `low` and below `high` that starts no later than an item.
  __device__ u64 segment_at(u64 item, u64 low, u64 high, u64 items) const {
#pragma unroll 1
    while (high - low > 1) {
      const u64 middle = (low + high) / 2;
      if (at(middle, items) <= item) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace upsweep
