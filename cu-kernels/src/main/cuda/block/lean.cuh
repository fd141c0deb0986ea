// The rows named `_long` are lean: where they ask here, they leave out the path for full tiles, and so half their code.
#pragma once

#include "block/tile.cuh"

namespace upsweep {

#ifdef UPSWEEP_LEAN
constexpr bool kLean = true;
#else
constexpr bool kLean = false;
#endif

template <class Tiling>
__device__ __forceinline__ bool takes_full_path(const Tile<Tiling>& tile) {
  return !kLean && tile.is_full();
}

}  // namespace upsweep
