// Single-pass reduction over the contract's tree.
//
// A block reduces one tile and publishes its total. Whichever block of a group finishes last reduces the group's
// totals, and so on up, so no block waits for one that has not started.
#pragma once

#include "access/plain.cuh"
#include "block/lean.cuh"
#include "device/totals.cuh"
#include "warp/reduce.cuh"

namespace upsweep {

struct ReduceParams {
  Operands operands;
  Length length;
  Workspace workspace;
  // Otherwise `init` is only the result of an empty input.
  u64 combines_init;
  // Host memory that gets the result too, or null.
  u32* mirror;
};

template <class Tiling, bool Full, class Load, class Op>
__device__ __forceinline__ void reduce_rows(const Tile<Tiling>& tile, const Load& load, Op op,
                                            typename Load::Item* row_totals) {
  typename Load::Item items[Tiling::kPacks][Tiling::kPackItems];
  load.template tile<Full>(tile.thread_first(), tile.thread_valid(), items);
  if constexpr (Full) {
    const auto total = warp_reduce_rows(items, kWarp, op);
    if (lane_id() < Tiling::kPacks) row_totals[Tiling::row(lane_id())] = total;
  } else {
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const auto total = warp_reduce<false>(items[p], tile.row_valid(p), op);
      if (lane_id() == 0) row_totals[Tiling::row(p)] = total;
    }
  }
}

// Called by one warp. Returns whether lane 0's `total` has become the whole vector's.
template <class T, class Op>
__device__ __forceinline__ bool reduce_groups(const Workspace& workspace, u32 node, u32 nodes, T& total, Op op) {
  constexpr int kInLane = sizeof(T) <= 8 && Op::kUnroll > 1 ? 8 : 1;
  constexpr u32 kGroup = kWarp * kInLane;
  const Totals<T> totals(workspace);
  u32* counters = workspace.counters;
#pragma unroll 1
  for (u32 start = 0; nodes > 1;) {
    const u32 group = node / kGroup;
    const int members = min(nodes - group * kGroup, kGroup);
    u32 earlier = 0;
    if (lane_id() == 0) {
      totals.publish(start + node, total);
      earlier = atomicInc(counters + group, members - 1);
    }
    if (shuffle_from(earlier, 0) != members - 1) return false;

    const int first = lane_id() * kInLane;
    const auto slot = [=](int i) { return start + group * kGroup + min(first + i, members - 1); };
    typename Totals<T>::Glimpse seen[kInLane];
    T items[kInLane];
#pragma unroll
    for (int i = 0; i < kInLane; ++i) seen[i] = totals.glimpse(slot(i));
#pragma unroll
    for (int i = 0; i < kInLane; ++i) items[i] = totals.await(slot(i), seen[i]);
    __syncwarp();
    total = warp_reduce<false>(items, members, op);

    start += nodes;
    node = group;
    nodes = (nodes + kGroup - 1) / kGroup;
    counters += nodes;
  }
  return true;
}

template <class Tiling, class Load, class Init, class Op, class Store>
__device__ __forceinline__ void reduce_tiles(const ReduceParams& params, Load load, Init init, Op op, Store store) {
  using T = typename Load::Item;
  __shared__ T row_totals[Tiling::kRowsInLane * kWarp];
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  if (blockIdx.x >= tiles) return;

  const Tile<Tiling> tile(blockIdx.x, length);
  if (takes_full_path(tile)) {
    reduce_rows<Tiling, true>(tile, load, op, row_totals);
  } else {
    reduce_rows<Tiling, false>(tile, load, op, row_totals);
  }
  __syncthreads();
  if (warp_id() != 0) return;

  T rows[Tiling::kRowsInLane];
#pragma unroll
  for (int i = 0; i < Tiling::kRowsInLane; ++i) rows[i] = row_totals[lane_id() * Tiling::kRowsInLane + i];
  T total = warp_reduce<false>(rows, (tile.valid + Tiling::kRowItems - 1) / Tiling::kRowItems, op);
  if (!reduce_groups(params.workspace, tile.number, tiles, total, op) || lane_id() != 0) return;

  if (length == 0) {
    total = init.one(0);
  } else if (params.combines_init) {
    total = op(init.one(0), total);
  }
  store.one(0, total);
  if (params.mirror) *reinterpret_cast<Words<kWordsIn<T>>*>(params.mirror) = to_words(total);
}

}  // namespace upsweep
