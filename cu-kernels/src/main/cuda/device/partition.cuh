// Stable partition into two or three parts, in two passes of one launch.
//
// The rest can keep its order only if its start is known, so the first pass counts each tile's chosen items, and
// publishes the counts in the tree of look_back.cuh. In the second, a tile adds up those that say where its runs go.
#pragma once

#include "access/plain.cuh"
#include "block/compact.cuh"
#include "device/look_back.cuh"
#include "thread/operators.cuh"

namespace upsweep {

struct PartitionParams {
  Operands operands;
  Length length;
  Workspace workspace;
  u64 prefetch_distance;
  u64* ends[2];
  // Host memory that gets the first end too, or null.
  u64* mirror;
};

// How many items each part but the last has.
template <int Chosen>
struct PartSizes {
  u64 of[Chosen];

  __device__ PartSizes operator+(PartSizes other) const {
#pragma unroll
    for (int part = 0; part < Chosen; ++part) other.of[part] += of[part];
    return other;
  }
};

// A thread's flags for each part but the last, of which an item has at most one.
template <int Chosen, class Tiling, class Load, class Items>
__device__ __forceinline__ void load_parts(const Load& load, const Tile<Tiling>& tile, Items& items, u32 (&flags)[Chosen]) {
  flags[0] = load_flagged(load, tile, items);
  if constexpr (Chosen == 2) flags[1] = load.template second_flags<Tiling::kPacks * Tiling::kPackItems>() & ~flags[0];
}

// The parts' counts in a tile are added up together, in 16 bits each.
__device__ __forceinline__ int of_part(int counts, int part) { return counts >> 16 * part & 0xffff; }

// Goes backwards, so that the second pass finds its first tiles in L2. Only the last tile of a group waits, for the
// counts that make up the group's.
template <class Tiling, int Chosen, class Load>
__device__ __forceinline__ void count_tile(const PartitionParams& params, u32 from_end, u64 length, const Load& load) {
  const u32 tiles = tile_count<Tiling>(length);
  typename Load::Item unused[Tiling::kPacks][Tiling::kPackItems];
  u32 flags[Chosen];
  load_parts(load, Tile<Tiling>(tiles - 1 - from_end, length), unused, flags);
  int mine = 0;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) mine += __popc(flags[part]) << 16 * part;
  const int chosen = sum_over_warps<Tiling>(warp_inclusive_sum(mine)).all;
  if (warp_id() != 0) return;
  PartSizes<Chosen> sizes;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) sizes.of[part] = of_part(chosen, part);
  if (from_end % kWarp == kWarp - 1) {
    look_back(params.workspace, from_end, tiles, sizes, true, {}, true, Sum{});
  } else if (lane_id() == 0) {
    Totals<PartSizes<Chosen>>(params.workspace).publish(from_end, sizes);
  }
}

template <class Tiling, int Chosen, class Load, class Store>
__device__ __forceinline__ void move_tile(const PartitionParams& params, u32 number, u64 length, const Load& load,
                                          const Store& store) {
  using T = typename Load::Item;
  __shared__ T packed[Tiling::kItems];
  // In the whole vector, and from this tile on.
  __shared__ PartSizes<Chosen> sizes[2];
  const u32 tiles = tile_count<Tiling>(length);
  const Tile<Tiling> tile(number, length);
  T items[Tiling::kPacks][Tiling::kPackItems];
  u32 flags[Chosen];
  load_parts(load, tile, items, flags);
  int ranks[Chosen][Tiling::kPacks];
  int in_warp = 0;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) {
    in_warp += rank_packs<Tiling::kPackItems>(flags[part], ranks[part]) << 16 * part;
  }

  // Pack the tile's parts one behind another.
  const Shares chosen = sum_over_warps<Tiling>(in_warp);
  int starts[Chosen + 1] = {};
#pragma unroll
  for (int part = 0; part < Chosen; ++part) starts[part + 1] = starts[part] + of_part(chosen.all, part);
#pragma unroll
  for (int p = 0; p < Tiling::kPacks; ++p) {
    int next[Chosen];
    int next_rest = starts[Chosen] + Tiling::thread_offset() + p * Tiling::kRowItems;
#pragma unroll
    for (int part = 0; part < Chosen; ++part) {
      const int rank = of_part(chosen.before, part) + ranks[part][p];
      next[part] = starts[part] + rank;
      next_rest -= rank;
    }
#pragma unroll
    for (int i = 0; i < Tiling::kPackItems; ++i) {
      int slot = next_rest++;
#pragma unroll
      for (int part = 0; part < Chosen; ++part) {
        if (flags[part] >> (p * Tiling::kPackItems + i) & 1) {
          slot = next[part]++;
          --next_rest;
        }
      }
      packed[slot] = items[p][i];
    }
  }
  if (warp_id() < 2) {
    const u32 counted = warp_id() == 0 ? tiles : tiles - number;
    const auto sum = sum_of_first<PartSizes<Chosen>>(params.workspace, counted, tiles);
    if (lane_id() == 0) sizes[warp_id()] = sum;
  }
  __syncthreads();

  u64 end = 0;
  u64 rest_place = tile.first;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) {
    end += sizes[0].of[part];
    const u64 place = end - sizes[1].of[part];
    copy_run<Tiling::kThreads>(packed + starts[part], starts[part + 1] - starts[part], place, length, store);
    rest_place += sizes[1].of[part];
    if (number == 0 && threadIdx.x == 0) *params.ends[part] = end;
  }
  copy_run<Tiling::kThreads>(packed + starts[Chosen], tile.valid - starts[Chosen], rest_place, length, store);
  if (number == 0 && threadIdx.x == 0 && params.mirror) *params.mirror = sizes[0].of[0];
}

// There are two blocks for each tile. The first to start count, so those that wait for the counts cannot hold them up.
template <class Tiling, int Parts, class Load, class Store>
__device__ __forceinline__ void partition_tiles(const PartitionParams& params, Load load, Store store) {
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  if (blockIdx.x >= 2 * tiles) return;
  // The first pass does not prefetch, since it may need only the flags.
  if (blockIdx.x >= tiles) prefetch_ahead<Tiling>(load, blockIdx.x - tiles, params.prefetch_distance, length);
  const u32 ticket = claim_tile(params.workspace.counters, 2 * tiles);
  if (ticket < tiles) {
    count_tile<Tiling, Parts - 1>(params, ticket, length, load);
  } else {
    move_tile<Tiling, Parts - 1>(params, ticket - tiles, length, load, store);
  }
}

}  // namespace upsweep
