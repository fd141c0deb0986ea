// Single-pass stable selection.
//
// Each warp packs its chosen items together in shared memory, the tile looks back for how many were chosen before
// it, and the warps copy their runs out. Blocks take tiles as relay.cuh describes.
#pragma once

#include "access/plain.cuh"
#include "block/compact.cuh"
#include "device/look_back.cuh"
#include "device/relay.cuh"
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
struct SelectJob {
  using T = typename Load::Item;

  struct Held {
    T items[Tiling::kPacks][Tiling::kPackItems];
    u32 flags;
  };

  struct Storage {
    T runs[Tiling::kWarps][Tiling::kWarpItems];
    u32 chosen[2][Tiling::kWarps];
    u64 places[2][Tiling::kWarps];
  };

  const SelectParams& params;
  const u64 length;
  const Load load;
  const Store store;
  Storage& shared;

  __device__ __forceinline__ void read(u32 tile, int turn, Held& held) const {
    prefetch_ahead<Tiling>(load, tile, params.prefetch_distance, length);
    held.flags = load_flagged(load, Tile<Tiling>(tile, length), held.items);
    const u32 chosen = warp_inclusive_sum(__popc(held.flags));
    if (lane_id() == kWarp - 1) shared.chosen[turn][warp_id()] = chosen;
  }

  __device__ __forceinline__ void look_back(u32 tile, int turn) const {
    const u32 tiles = tile_count<Tiling>(length);
    const u32 count = lane_id() < Tiling::kWarps ? shared.chosen[turn][lane_id()] : 0;
    const u32 inclusive = warp_inclusive_sum(count);
    const u64 total = shuffle_from(inclusive, kWarp - 1);
    const auto prefixes = upsweep::look_back(params.workspace, tile, tiles, total, true, u64(0), true, Sum{});
    if (lane_id() < Tiling::kWarps) shared.places[turn][lane_id()] = prefixes.before + (inclusive - count);
    if (tile == tiles - 1 && lane_id() == 0) {
      *params.selected = prefixes.after;
      if (params.mirror) *params.mirror = prefixes.after;
    }
  }

  __device__ __forceinline__ void park(u32, int, const Held& held) const {
    int ranks[Tiling::kPacks];
    rank_packs<Tiling::kPackItems>(held.flags, ranks);
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) append_flagged(shared.runs[warp_id()] + ranks[p], held.flags, p, held.items[p]);
  }

  __device__ __forceinline__ void write(u32, int turn) const {
    const int warp = warp_id();
    copy_run<kWarp>(shared.runs[warp], shared.chosen[turn][warp], shared.places[turn][warp], params.capacity, store);
  }
};

template <class Tiling, class Load, class Store>
__device__ __forceinline__ void select_tiles(const SelectParams& params, Load load, Store store) {
  using Job = SelectJob<Tiling, Load, Store>;
  __shared__ typename Job::Storage shared;
  Job job{params, params.length.get(), load, store, shared};
  relay_tiles<Tiling>(params.workspace.counters, tile_count<Tiling>(job.length), job);
}

}  // namespace upsweep
