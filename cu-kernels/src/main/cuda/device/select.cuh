// Single-pass stable selection.
//
// Each warp packs its chosen items together in shared memory, the tile looks back for how many were chosen before
// it, and the warps copy their runs out.
#pragma once

#include "access/plain.cuh"
#include "block/compact.cuh"
#include "device/look_back.cuh"
#include "thread/operators.cuh"

namespace upsweep {

struct SelectParams {
  Operands operands;
  Length length;
  Workspace workspace;
  u64 prefetch_distance;
  // Nothing is stored from here on, even if a predicate answers differently than when it was counted.
  u64 capacity;
  u64* selected;
  // Host memory that gets the count too, or null.
  u64* mirror;
};

template <class Tiling, class Load, class Store>
__device__ __forceinline__ void select_tiles(const SelectParams& params, Load load, Store store) {
  using T = typename Load::Item;
  __shared__ T runs[Tiling::kWarps][Tiling::kWarpItems];
  __shared__ u32 chosen_in_warp[Tiling::kWarps];
  __shared__ u64 chosen_before_warp[Tiling::kWarps];
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  if (blockIdx.x >= tiles) return;

  prefetch_ahead<Tiling>(load, params.prefetch_distance, length);
  const Tile<Tiling> tile(claim_tile(params.workspace.counters, tiles), length);
  T items[Tiling::kPacks][Tiling::kPackItems];
  const u32 flags = load_flagged(load, tile, items);

  int ranks[Tiling::kPacks];
  const int chosen = rank_packs<Tiling::kPackItems>(flags, ranks);
  if (lane_id() == 0) chosen_in_warp[warp_id()] = chosen;
  T* run = runs[warp_id()];
#pragma unroll
  for (int p = 0; p < Tiling::kPacks; ++p) {
    Cursor<T> next(run + ranks[p]);
#pragma unroll
    for (int i = 0; i < Tiling::kPackItems; ++i) next.append_if(flags & 1u << (p * Tiling::kPackItems + i), items[p][i]);
  }

  __syncthreads();
  if (warp_id() == 0) {
    const u32 count = lane_id() < Tiling::kWarps ? chosen_in_warp[lane_id()] : 0;
    const u32 inclusive = warp_inclusive_sum(count);
    const u64 total = shuffle_from(inclusive, kWarp - 1);
    const auto prefixes = look_back(params.workspace, tile.number, tiles, total, true, u64(0), true, Sum{});
    if (lane_id() < Tiling::kWarps) chosen_before_warp[lane_id()] = prefixes.before + (inclusive - count);
    if (tile.number == tiles - 1 && lane_id() == 0) {
      *params.selected = prefixes.after;
      if (params.mirror) *params.mirror = prefixes.after;
    }
  }
  __syncthreads();

  copy_run<kWarp>(run, chosen, chosen_before_warp[warp_id()], params.capacity, store);
}

}  // namespace upsweep
