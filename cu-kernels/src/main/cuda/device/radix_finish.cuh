// Once the sweeps have ordered the keys by their high places, keys that agree in those lie together as a group, and
// the groups are in order. Sorting a stretch of whole groups in shared memory then stands for all the other sweeps.
//
// Each segment is divided into windows of one size. The `cut` kernel finds the group in which each window ends, and a
// block of the `finish` kernel sorts the groups that start in its window, or leaves one that is too long to `overflow`.
#pragma once

#include "block/radix_block_sort.cuh"
#include "device/radix_plan.cuh"
#include "device/radix_tile.cuh"

namespace upsweep {

struct Group {
  u64 start;
  u64 end;
};

struct FinishParams {
  SortBuffers out;
  SortBuffers spare;
  u64 count;
  u64 floating;
  u64 flip;
  u64 payload_bytes;
  FinishPlan* plan;
  u64 window_items;
  Group* last_groups;  // [window]
  u32* long_windows;   // those whose last group overflows, in any order
  SortSegments segments;

  __device__ SortBuffers swept() const { return __ldg(&plan->swept_to_spare) ? spare : out; }
};

// Two threads a window: one searches back for its last group's start, and one forward for the end.
template <class Tuning>
__device__ void sort_cut(const FinishParams& params, NoStorage&) {
  using Key = typename Tuning::Key;
  const u32 low_places = __ldg(&params.plan->low_places);
  const u32 window = (blockIdx.x * Tuning::kThreads + threadIdx.x) / 2;
  if (low_places == 0 || window >= (params.count - 1) / params.window_items + params.segments.count) return;

  const bool forward = threadIdx.x % 2;
  Group& found = params.last_groups[window];
  u64& bound = forward ? found.end : found.start;
  const Piece piece = params.segments.piece(window, params.window_items, params.count);
  if (piece.size == 0) {
    bound = piece.first;
    return;
  }
  const u64 last = piece.first + piece.size - 1;
  const Key* keys = static_cast<const Key*>(params.swept().keys);
  const KeyOrder<Key> order(params.floating, params.flip);
  const auto group_at = [&](u64 distance) {
    const Key key = __ldg(keys + (forward ? last + distance : last - distance));
    return order.encode_with_nans(key) >> kDigitBits * low_places;
  };

  // Distances from `last`. The first probe settles that most groups end nearby.
  const Key group = group_at(0);
  u64 inside = 0;
  const u64 edge = params.segments.start(piece.segment + forward, params.count);
  u64 outside = forward ? edge - last : last + 1 - edge;
  while (outside - inside > 1) {
    const u64 probe = inside + min((outside - inside) / 2, inside + params.window_items);
    (group_at(probe) == group ? inside : outside) = probe;
  }
  bound = forward ? last + outside : last - inside;
}

template <class Tuning>
__device__ void prefetch_ahead_of(const FinishParams& params, SortBuffers from, u64 start, u64 end) {
  const u64 first = start + Tuning::kPrefetchTiles * params.window_items;
  if (first >= params.count) return;
  const SortTile<Tuning> tile{first, u32(min(min(end - start, params.count - first), u64{2 * Tuning::kTile}))};
  tile.template prefetch<typename Tuning::Key>(from.keys);
}

template <class Tuning>
__device__ void sort_finish(const FinishParams& params, BlockSortStorage<Tuning>& shared) {
  using Key = typename Tuning::Key;
  if (__ldg(&params.plan->low_places) == 0) return;
  const u32 window = blockIdx.x;
  const Group* last = params.last_groups + window;
  u64 start = window == 0 ? 0 : __ldg(&last[-1].end);
  u64 end = __ldg(&last->end);
  const u64 last_start = __ldg(&last->start);
  const SortBuffers from = params.swept();
  if (Tuning::kPrefetchTiles != 0) prefetch_ahead_of<Tuning>(params, from, start, end);

  if (start < end && end - last_start > Tuning::kTile) {
    if (threadIdx.x == 0) params.long_windows[atomicAdd(&params.plan->long_groups, 1)] = window;
    end = last_start;
  }

  // The groups before the last lie within the window, so at worst they and the last take a turn each.
#pragma unroll 1
  for (u32 left = end - start; left != 0;) {
    const u32 count = left <= Tuning::kTile ? left : u32(last_start - start);
    const auto from_start = [&](SortBuffers all) { return all.after(start, sizeof(Key), params.payload_bytes); };
    const BlockSortParams job{from_start(from), from_start(params.out), count, params.floating, params.flip,
                              params.payload_bytes};
    if constexpr (Tuning::kHasPayload) {
      SortTile<Tuning>{0, count * u32(params.payload_bytes)}.template prefetch<u8>(job.from.payload);
    }
    const bool interpolated = sort_in_block<Tuning, false>(job, {0, 1}, shared);
    if (!interpolated && threadIdx.x == 0) atomicAdd(&params.plan->sorted_by_digits, 1);
    start += count;
    left -= count;
    if (left != 0) __syncthreads();
  }
}

}  // namespace upsweep
