// The steps that selection and partition share: load flagged items, rank the chosen ones, and copy a packed run out.
#pragma once

#include "block/lean.cuh"
#include "thread/cursor.cuh"
#include "warp/scan.cuh"

namespace upsweep {

// Returns the thread's flags, one bit an item.
template <class Tiling, class Load, class Items>
__device__ __forceinline__ u32 load_flagged(const Load& load, const Tile<Tiling>& tile, Items& items) {
  static_assert(Tiling::kPacks * Tiling::kPackItems <= 32, "a thread's flags are the bits of one word");
  return takes_full_path(tile) ? load.template flagged_tile<true>(tile.thread_first(), tile.thread_valid(), items)
                               : load.template flagged_tile<false>(tile.thread_first(), tile.thread_valid(), items);
}

// For each pack, how many of the warp's chosen items come before it. Returns how many there are in all.
template <int Count, int Packs>
__device__ __forceinline__ int rank_packs(u32 flags, int (&ranks)[Packs]) {
  // Several rows are counted at once, each in a field of a word.
  constexpr int kBits = Count * kWarp < 256 ? 8 : 16;
  constexpr int kRows = 32 / kBits;
  constexpr u32 kField = (1u << kBits) - 1;
  int chosen = 0;
#pragma unroll
  for (int first = 0; first < Packs; first += kRows) {
    u32 counts = 0;
#pragma unroll
    for (int p = first; p < Packs && p < first + kRows; ++p) {
      counts += __popc(flags & ((1u << Count) - 1) << p * Count) << kBits * (p - first);
    }
    const u32 inclusive = warp_inclusive_sum(counts);
    const u32 totals = shuffle_from(inclusive, kWarp - 1);
#pragma unroll
    for (int p = first; p < Packs && p < first + kRows; ++p) {
      ranks[p] = chosen + ((inclusive - counts) >> kBits * (p - first) & kField);
      chosen += totals >> kBits * (p - first) & kField;
    }
  }
  return chosen;
}

// Puts a pack's flagged items one behind another in shared memory.
template <class T, int Count>
__device__ __forceinline__ void append_flagged(T* place, u32 flags, int pack, const T (&items)[Count]) {
  Cursor<T> next(place);
#pragma unroll
  for (int i = 0; i < Count; ++i) next.append_if(flags & 1u << (pack * Count + i), items[i]);
}

struct Shares {
  int before;
  int all;
};

// Adds up a count that each warp's last lane holds. Synchronizes the block.
template <class Tiling>
__device__ __forceinline__ Shares sum_over_warps(int count) {
  __shared__ int counts[Tiling::kWarps];
  if (lane_id() == kWarp - 1) counts[warp_id()] = count;
  __syncthreads();
  Shares shares{};
#pragma unroll
  for (int w = 0; w < Tiling::kWarps; ++w) {
    if (w == warp_id()) shares.before = shares.all;
    shares.all += counts[w];
  }
  return shares;
}

// Called by a warp or a block. Lanes keep to the output's 32-item boundaries, so that each store fills whole sectors.
template <int Threads, class T, class Store>
__device__ __forceinline__ void copy_run(const T* run, int count, u64 first, u64 capacity, const Store& store) {
  count = int(min(u64(count), capacity - min(first, capacity)));
  constexpr int kAtOnce = sizeof(T) <= 4 ? 4 : sizeof(T) <= 8 ? 2 : 1;
  int i = int(threadIdx.x % Threads) - int(first % kWarp);
  if (i >= 0 && i < count) store.one(first + i, run[i]);
  // Unrolled by hand, since the compiler's way takes more registers.
#pragma unroll 1
  for (i += Threads; i + (kAtOnce - 1) * Threads < count; i += kAtOnce * Threads) {
    T items[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) items[k] = run[i + k * Threads];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) store.one(first + i + k * Threads, items[k]);
  }
#pragma unroll 1
  for (; kAtOnce > 1 && i < count; i += Threads) store.one(first + i, run[i]);
}

}  // namespace upsweep
