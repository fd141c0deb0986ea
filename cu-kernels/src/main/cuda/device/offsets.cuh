// Where segments start. After a failure the offsets may be in any order, so kernels trust only that they are in range.
#pragma once

#include "block/tile.cuh"

namespace upsweep {

struct Offsets {
  // Null if every segment but the last has `step` items.
  const u64* starts;
  u64 step;
  Length segments;

  __device__ u64 at(u64 segment, u64 items) const { return min(starts ? starts[segment] : segment * step, items); }
};

}  // namespace upsweep
