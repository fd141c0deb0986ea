// Stable partition into two or three parts, in two passes of one kernel.
//
// The rest can keep its order only if its start is known, so the first pass counts each tile's chosen items. A scan
// of those counts then tells every tile where its runs go, and in the second pass no tile waits for another.
#pragma once

#include "access/plain.cuh"
#include "block/compact.cuh"

namespace upsweep {

struct PartitionParams {
  Operands operands;
  Length length;
  u64 prefetch_distance;
  // For each part but the last and each block, its tile's count after the first pass, and the inclusive sum of
  // those in the second. Null in a launch of one block, which needs only the second.
  u64* counts;
  u64* ends[2];
  // Host memory that gets the first end too, or null.
  u64* mirror;
  u64 is_counting;
};

// A thread's flags for each part but the last, of which an item has at most one.
template <int Chosen, class Tiling, class Load, class Items>
__device__ __forceinline__ void load_parts(const Load& load, const Tile<Tiling>& tile, Items& items, u32 (&flags)[Chosen]) {
  flags[0] = load_flagged(load, tile, items);
  if constexpr (Chosen == 2) flags[1] = load.template second_flags<Tiling::kPacks * Tiling::kPackItems>() & ~flags[0];
}

// The parts' counts in a tile are added up together, in 16 bits each.
__device__ __forceinline__ int of_part(int counts, int part) { return counts >> 16 * part & 0xffff; }

// Goes backwards, so that the second pass finds its first tiles in L2.
template <class Tiling, int Chosen, class Load>
__device__ __forceinline__ void count_tile(const PartitionParams& params, u64 length, const Load& load) {
  const u32 number = gridDim.x - 1 - blockIdx.x;
  typename Load::Item unused[Tiling::kPacks][Tiling::kPackItems];
  u32 flags[Chosen] = {};
  if (number < tile_count<Tiling>(length)) load_parts(load, Tile<Tiling>(number, length), unused, flags);
  int mine = 0;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) mine += __popc(flags[part]) << 16 * part;
  const int chosen = sum_over_warps<Tiling>(warp_inclusive_sum(mine)).all;
  if (threadIdx.x < Chosen) params.counts[u64(threadIdx.x) * gridDim.x + number] = of_part(chosen, threadIdx.x);
}

template <class Tiling, int Chosen, class Load, class Store>
__device__ __forceinline__ void move_tile(const PartitionParams& params, u64 length, const Load& load,
                                          const Store& store) {
  using T = typename Load::Item;
  __shared__ T packed[Tiling::kItems];
  prefetch_ahead<Tiling>(load, params.prefetch_distance, length);
  const Tile<Tiling> tile(blockIdx.x, length);
  T items[Tiling::kPacks][Tiling::kPackItems];
  u32 flags[Chosen];
  load_parts(load, tile, items, flags);
  u64 places[Chosen] = {};
  u64 ends[Chosen] = {};
  int ranks[Chosen][Tiling::kPacks];
  int in_warp = 0;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) {
    if (params.counts) {
      const u64* counts = params.counts + u64(part) * gridDim.x;
      if (part != 0 || tile.number != 0) places[part] = counts[i64(tile.number) - 1];
      ends[part] = counts[gridDim.x - 1];
    }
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
  __syncthreads();

  u64 rest_place = tile.first;
#pragma unroll
  for (int part = 0; part < Chosen; ++part) {
    if (!params.counts) {
      places[part] = starts[part];
      ends[part] = starts[part + 1];
    }
    copy_run<Tiling::kThreads>(packed + starts[part], starts[part + 1] - starts[part], places[part], length, store);
    rest_place += ends[part] - places[part];
    if (tile.number == 0 && threadIdx.x == 0) *params.ends[part] = ends[part];
  }
  copy_run<Tiling::kThreads>(packed + starts[Chosen], tile.valid - starts[Chosen], rest_place, length, store);
  if (tile.number == 0 && threadIdx.x == 0 && params.mirror) *params.mirror = ends[0];
}

template <class Tiling, int Parts, class Load, class Store>
__device__ __forceinline__ void partition_tiles(const PartitionParams& params, Load load, Store store) {
  const u64 length = params.length.get();
  if (params.is_counting) {
    count_tile<Tiling, Parts - 1>(params, length, load);
  } else if (blockIdx.x < tile_count<Tiling>(length)) {
    move_tile<Tiling, Parts - 1>(params, length, load, store);
  }
}

}  // namespace upsweep
