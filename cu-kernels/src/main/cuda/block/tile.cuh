// How a block's tile is laid over its threads.
//
// A pack is the consecutive items that one thread moves at once, 16 bytes where it can be. A row is one pack from
// each lane of a warp, so a row is contiguous and coalesced. Each warp has `Packs` consecutive rows.
#pragma once

#include "common.cuh"

namespace upsweep {

template <int Threads, int Packs, int PackItems>
struct Tiling {
  static constexpr int kThreads = Threads;
  static constexpr int kPacks = Packs;
  static constexpr int kPackItems = PackItems;
  static constexpr int kWarps = Threads / kWarp;
  static constexpr int kRows = kWarps * Packs;
  static constexpr int kRowItems = kWarp * PackItems;
  static constexpr int kWarpItems = kRowItems * Packs;
  static constexpr int kItems = kWarpItems * kWarps;
  // When one warp takes the rows' totals as a row of its own.
  static constexpr int kRowsInLane = (kRows + kWarp - 1) / kWarp;

  static __device__ int row(int pack) { return warp_id() * Packs + pack; }
  static __device__ int thread_offset() { return warp_id() * kWarpItems + lane_id() * PackItems; }
};

// A host upper bound, and the true count where an earlier kernel left one.
struct Length {
  u64 bound;
  const u64* count;

  __device__ u64 get() const { return count ? min(*count, bound) : bound; }
};

// An empty vector has one empty tile, whose block writes the call's result.
template <class Tiling>
__device__ __forceinline__ u32 tile_count(u64 length) {
  return max(u32((length + Tiling::kItems - 1) / Tiling::kItems), 1u);
}

template <class Tiling>
struct Tile {
  u32 number;
  u64 first;
  int valid;

  __device__ Tile(u32 number, u64 length)
      : number(number), first(u64(number) * Tiling::kItems), valid(int(min(length - first, u64(Tiling::kItems)))) {}

  __device__ bool is_full() const { return valid == Tiling::kItems; }
  __device__ u64 thread_first() const { return first + Tiling::thread_offset(); }
  // How far past this thread's first item, or a row's, the real items reach. Negative past the end.
  __device__ int thread_valid() const { return valid - Tiling::thread_offset(); }
  __device__ int row_valid(int pack) const { return valid - Tiling::row(pack) * Tiling::kRowItems; }
};

// Numbers tiles in the order their blocks really start, so a tile only ever waits for one that is running.
// The last claim wraps the counter to zero for the next launch.
__device__ __forceinline__ u32 claim_tile(u32* counter, u32 tiles) {
  __shared__ u32 claimed;
  if (tiles == 1) return 0;
  if (threadIdx.x == 0) claimed = atomicInc(counter, tiles - 1);
  __syncthreads();
  return claimed;
}

// Asks L2 for what lies `distance` items ahead of a tile, which keeps memory busy while the running tiles wait for each other.
template <class Tiling, class Load>
__device__ __forceinline__ void prefetch_ahead(const Load& load, u32 tile, u64 distance, u64 length) {
  constexpr int kThreadItems = Tiling::kItems / Tiling::kThreads;
  const u64 first = u64(tile) * Tiling::kItems + distance;
  if (distance != 0 && first + Tiling::kItems <= length) {
    load.template prefetch<kThreadItems>(first + threadIdx.x * kThreadItems);
  }
}

}  // namespace upsweep
