// Runs an action for each index, with its atomic updates totalled in shared memory until the block ends. So a hot
// element takes one update from each block. The splicer declares the totals, since their types are the action's.
#pragma once

#include "access/open.cuh"
#include "device/transform.cuh"

namespace upsweep {

template <class Tiling, class Move>
__device__ __forceinline__ void update_tiles(const TransformParams& params, Move move) {
  UPSWEEP_HOOK("clear_totals", 0, 1, 1, 1, true);
  __syncthreads();
  transform_tiles<Tiling, true>(params, move);
  __syncthreads();
  UPSWEEP_HOOK("apply_totals", 0, 1, 1, 1, true);
}

}  // namespace upsweep
