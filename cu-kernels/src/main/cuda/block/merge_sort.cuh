// Stable sort of the segments in a tile. Each thread sorts its own items, and then runs of threads merge in pairs.
// Only the one segment that crosses the middle of a pair has anything to merge. Once every segment that crosses from
// one pair to the next lies within the runs beside that border, one more round merges them all.
//
// If every segment is shorter than a thread's share, nothing is merged: neighbouring threads trade their outer items
// as they sort their own.
#pragma once

#include "block/merge.cuh"
#include "warp/lanes.cuh"

namespace upsweep {

// A round of odd-even transposition, which is stable. No item crosses a head.
template <class T, int Count, class Order>
__device__ __forceinline__ void transpose(T (&items)[Count], int round, u32 heads, Order precedes) {
#pragma unroll
  for (int i = 1 + round % 2; i < Count; i += 2) {
    const T left = items[i - 1];
    const T right = items[i];
    const bool swaps = precedes(right, left) & !(heads >> i & 1);
    items[i - 1] = swaps ? right : left;
    items[i] = swaps ? left : right;
  }
}

// Called by a whole block, with a bit in `heads` for the next thread's first item too. Transposes across threads as
// well, which sorts any segment of fewer than Count items. The outer items pass through the threads' own slots, in two
// places by turns, so that one barrier a turn is enough.
template <class T, int Count, class Order>
__device__ __forceinline__ void sort_tiny_segments(T (&items)[Count], T* own_slots, u32 heads, Order precedes) {
  const int to_left = threadIdx.x == 0 ? 1 : 1 - Count;
  transpose(items, 0, heads, precedes);
#pragma unroll 1
  for (int turn = 0; turn < Count / 2; ++turn) {
    transpose(items, 1, heads, precedes);
    T* ends = own_slots + turn % 2 * 2;
    ends[0] = items[0];
    ends[1] = items[Count - 1];
    __syncthreads();
    const T left = ends[to_left];
    const T right = ends[Count];
    if (precedes(items[0], left) & !(heads & 1)) items[0] = left;
    if (precedes(right, items[Count - 1]) & !(heads >> Count & 1)) items[Count - 1] = right;
    transpose(items, 0, heads, precedes);
  }
  __syncthreads();
}

// Lives in shared memory. For each thread's first slot, the nearest head on either side, or at it.
template <class Tiling>
struct SegmentBounds {
  u32 heads[Tiling::kThreads];
  u32 threads_with_heads[Tiling::kWarps];
  u16 starts[Tiling::kThreads];
  u16 ends[Tiling::kThreads];

  // Slot 0 must be a head. Synchronizes the block before it stores the bounds.
  __device__ __forceinline__ void find(u32 own_heads) {
    const u32 in_warp = warp_ballot(own_heads != 0);
    heads[threadIdx.x] = own_heads;
    if (lane_id() == 0) threads_with_heads[warp_id()] = in_warp;
    __syncthreads();

    const u32 lower = lanes_below();
    int start = threadIdx.x * Tiling::kThreadItems;
    if (!(own_heads & 1)) {
      int warp = warp_id();
      u32 threads = in_warp & lower;
      while (threads == 0) threads = threads_with_heads[--warp];
      const int thread = warp * kWarp + 31 - __clz(threads);
      start = thread * Tiling::kThreadItems + 31 - __clz(heads[thread]);
    }
    starts[threadIdx.x] = start;

    int warp = warp_id();
    u32 threads = in_warp & ~lower;
    while (threads == 0 && warp < Tiling::kWarps - 1) threads = threads_with_heads[++warp];
    const int thread = warp * kWarp + __ffs(threads) - 1;
    ends[threadIdx.x] = threads == 0 ? Tiling::kCapacity : thread * Tiling::kThreadItems + __ffs(heads[thread]) - 1;
  }
};

// Sorts the first `count` slots, which have just been filled. `heads` has a bit for each of this thread's slots that
// starts a segment. Returns false if this thread found the order inconsistent.
template <class Tiling, class T, class Order>
__device__ __forceinline__ bool sort_tile(MergeTile<Tiling, T>& tile, SegmentBounds<Tiling>& bounds, int count, u32 heads,
                                          bool has_segments, Order precedes) {
  constexpr int kItems = Tiling::kThreadItems;
  static_assert(kItems < 32, "a thread's heads are the bits of a word");
  const int first = threadIdx.x * kItems;
  // Each slot of padding is a segment.
  heads = (heads | (threadIdx.x == 0) | ~0u << max(min(count - first, kItems), 0)) & ((1u << kItems) - 1);
  bounds.find(heads);

  const auto in_registers = [&](auto sort) {
    T items[kItems];
#pragma unroll
    for (int i = 0; i < kItems; ++i) items[i] = tile.slots[first + i];
    sort(items);
#pragma unroll
    for (int i = 0; i < kItems; ++i) tile.slots[first + i] = items[i];
  };
  if (kItems >= 4 && has_segments && block_barrier_all(bounds.ends[threadIdx.x] - bounds.starts[threadIdx.x] < kItems)) {
    const u32 next_heads = threadIdx.x + 1 < Tiling::kThreads ? bounds.heads[threadIdx.x + 1] : 1;
    in_registers([&](auto& items) { sort_tiny_segments(items, tile.slots + first, heads | next_heads << kItems, precedes); });
    return true;
  }
  if (first < count) {
    in_registers([&](auto& items) {
#pragma unroll
      for (int round = 0; round < kItems; ++round) transpose(items, round, heads, precedes);
    });
  }
  __syncthreads();

  // What a segment has within `half` threads of the first slot of one.
  const auto around = [&](int thread, int half) {
    const int middle = thread * kItems;
    if (thread == Tiling::kThreads) return RunPair{middle, middle, middle, middle};
    return RunPair{max(int(bounds.starts[thread]), middle - half * kItems), middle, middle,
                   min(int(bounds.ends[thread]), middle + half * kItems)};
  };

  bool is_consistent = true;
  bool is_last = false;
#pragma unroll 1
  for (int half = 1; half * kItems < count;) {
    const int between_pairs = (threadIdx.x + half) & -(2 * half);
    const RunPair runs = around(is_last ? between_pairs : (threadIdx.x & -half) | half, half);
    is_consistent &= tile.template merge<true>(runs, precedes);
    if (is_last) break;
    const int thread = min(between_pairs, Tiling::kThreads - 2 * half);
    const bool reaches_far = thread * kItems - bounds.starts[thread] > half * kItems ||
                             bounds.ends[thread] - thread * kItems > half * kItems;
    is_last = has_segments && 2 * half * kItems < count && !block_barrier_any(reaches_far);
    if (!is_last) half *= 2;
  }
  return is_consistent;
}

}  // namespace upsweep
