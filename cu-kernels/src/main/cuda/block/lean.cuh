// The rows named `_long` are lean: they leave out the paths for full tiles, which halves their code.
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
