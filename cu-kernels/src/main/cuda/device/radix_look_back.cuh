// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled
// Look-back", 2016) for one bin of a sweep. A tile publishes its own count at once, and the count
// through itself when it has added up the tiles before it.
//
// A status is one word: two flags above a 30-bit count. A sweep leaves every word flagged
// kThroughTile, and the next sweep reads and writes that flag inverted, so the words are zeroed
// once a sort and not once a pass.
#pragma once

#include "warp/radix_match.cuh"

namespace upsweep {

class BinStatuses {
  static constexpr u32 kThroughTile = 1u << 31;
  static constexpr u32 kTileOnly = 1u << 30;
  static constexpr u32 kCountMask = kTileOnly - 1;

  u32* mine;
  u32 tile;
  u32 inversion;

  __device__ void store(u32 status) const {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(mine), "r"(status ^ inversion));
  }

  __device__ u32 load(const u32* address) const {
    u32 word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address));
    return word ^ inversion;
  }

 public:
  // `words` is [slot][bin], and this thread's index is its bin. `tile` counts from the start of the segment.
  __device__ BinStatuses(u32* words, u32 slot, u32 tile, u32 earlier_sweeps)
      : mine(words + slot * kBins + threadIdx.x), tile(tile), inversion(earlier_sweeps << 31) {}

  __device__ void publish(u32 size) const { store(size | (tile == 0 ? kThroughTile : kTileOnly)); }

  // The bin's count in all earlier tiles. Tiles start far more often than a load returns, so the
  // nearest complete count is many tiles back: Window of them are read at a time.
  template <int Window>
  __device__ u32 look_back(u32 size) const {
    if (tile == 0) return 0;
    u32 sum = 0;
    const u32* nearest = mine - kBins;
    for (int earlier = tile;; earlier -= Window, nearest -= Window * kBins) {
      u32 statuses[Window];
#pragma unroll
      for (int i = 0; i < Window; ++i) statuses[i] = i < earlier ? load(nearest - i * kBins) : 0;
#pragma unroll
      for (int i = 0; i < Window; ++i) {
        while (statuses[i] <= kCountMask) statuses[i] = load(nearest - i * kBins);
        sum += statuses[i] & kCountMask;
        if (statuses[i] & kThroughTile) {
          store((sum + size) | kThroughTile);
          return sum;
        }
      }
    }
  }
};

}  // namespace upsweep
