// Single-pass scan over the contract's tree: up through rows and the tile, across tiles, and down again.
//
// Between the two sweeps a tile's items wait in shared memory. That holds more tiles than registers can, and it is
// tiles in flight that hide the wait for other tiles' totals.
#pragma once

#include "access/plain.cuh"
#include "block/tile.cuh"
#include "device/look_back.cuh"

namespace upsweep {

struct ScanParams {
  Operands operands;
  Length length;
  Workspace workspace;
  u64 prefetch_distance;
  // An exclusive scan starts from `init`; an inclusive one has none.
  u64 is_exclusive;
};

// Called by one warp. Turns the rows' totals, at ends[1...], into the prefix at each row's end, after the prefix
// at the tile's start.
template <class Tiling, class T, class Op>
__device__ __forceinline__ void scan_rows(const Workspace& workspace, const Tile<Tiling>& tile, u32 tiles, T init,
                                          bool has_init, Op op, T* ends) {
  constexpr int kInLane = Tiling::kRowsInLane;
  T* mine = ends + 1 + lane_id() * kInLane;
  T rows[kInLane];
#pragma unroll
  for (int i = 0; i < kInLane; ++i) rows[i] = mine[i];
  const int whole_rows = tile.valid / Tiling::kRowItems;
  warp_upsweep<false>(rows, whole_rows, op);

  const T total = shuffle_from(rows[kInLane - 1], Tiling::kRows / kInLane - 1);
  const auto prefixes = look_back(workspace, tile.number, tiles, total, tile.is_full(), init, has_init, op);

  warp_downsweep<false>(rows, min(whole_rows, Tiling::kRows - 1), prefixes, op);
  if (lane_id() == Tiling::kRows / kInLane - 1) rows[kInLane - 1] = prefixes.after;
#pragma unroll
  for (int i = 0; i < kInLane; ++i) mine[i] = rows[i];
  if (lane_id() == 0) ends[0] = prefixes.before;
}

template <class Tiling, class T>
struct ScanStorage {
  using Pack = Words<kWordsIn<T[Tiling::kPackItems]>>;
  Pack parked[Tiling::kPacks][Tiling::kThreads];
  T ends[Tiling::kRowsInLane * kWarp + 1];
};

template <bool Full, int Batch, class Tiling, class Load, class Op, class T>
__device__ __forceinline__ void upsweep_rows(const Tile<Tiling>& tile, const Load& load, Op op,
                                             ScanStorage<Tiling, T>& shared) {
#pragma unroll 1
  for (int first = 0; first < Tiling::kPacks && (Full || tile.row_valid(first) > 0); first += Batch) {
    const int offset = first * Tiling::kRowItems;
    T items[Batch][Tiling::kPackItems];
    load.template tile<Full>(tile.thread_first() + offset, tile.thread_valid() - offset, items);
#pragma unroll
    for (int p = 0; p < Batch; ++p) {
      warp_upsweep<Full>(items[p], tile.row_valid(first + p), op);
      if (lane_id() == kWarp - 1) shared.ends[Tiling::row(first + p) + 1] = items[p][Tiling::kPackItems - 1];
      shared.parked[first + p][threadIdx.x] = to_words(items[p]);
    }
  }
}

// Inner tiles are full and have a prefix, so they test neither.
template <bool Inner, int Unroll, class Tiling, class Op, class Store, class T>
__device__ __forceinline__ void downsweep_rows(const Tile<Tiling>& tile, bool is_exclusive, Op op, const Store& store,
                                               const ScanStorage<Tiling, T>& shared) {
  constexpr int kCount = Tiling::kPackItems;
#pragma unroll Unroll
  for (int p = 0; p < Tiling::kPacks; ++p) {
    if (!Inner && tile.row_valid(p) <= 0) break;
    const auto parked = shared.parked[p][threadIdx.x];
    T items[1][kCount];
    memcpy(items, &parked, sizeof(items));
    const int row = Tiling::row(p);
    const Prefixes<T> prefixes{shared.ends[row], shared.ends[row + 1],
                               Inner || is_exclusive || tile.number != 0 || row != 0};
    const T before = warp_downsweep<Inner>(items[0], tile.row_valid(p), prefixes, op);
    if (is_exclusive) shift_in(before, items[0]);
    const int offset = p * Tiling::kRowItems;
    store.template tile<Inner>(tile.thread_first() + offset, tile.thread_valid() - offset, items);
  }
}

template <class Tiling, int Batch, class Load, class Init, class Op, class Store>
__device__ __forceinline__ void scan_tiles(const ScanParams& params, Load load, Init init, Op op, Store store) {
  // Where speed gains little from more, less is inlined.
  constexpr int kFew = Batch < 4 ? Batch : 4;
  __shared__ ScanStorage<Tiling, typename Load::Item> shared;
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  if (blockIdx.x >= tiles) return;

  prefetch_ahead<Tiling>(load, params.prefetch_distance, length);
  const Tile<Tiling> tile(claim_tile(params.workspace.counters, tiles), length);
  if (tile.is_full()) {
    upsweep_rows<true, Batch>(tile, load, op, shared);
  } else {
    upsweep_rows<false, kFew>(tile, load, op, shared);
  }

  __syncthreads();
  if (warp_id() == 0) scan_rows(params.workspace, tile, tiles, init.one(0), params.is_exclusive != 0, op, shared.ends);
  __syncthreads();

  if (tile.is_full() && tile.number != 0) {
    downsweep_rows<true, kFew>(tile, params.is_exclusive, op, store, shared);
  } else {
    downsweep_rows<false, 1>(tile, params.is_exclusive, op, store, shared);
  }
}

}  // namespace upsweep
