// Single-pass scan over the contract's tree: up through rows and the tile, across tiles, and down again.
//
// Between the two sweeps a tile's items wait in shared memory, while its block reads the next, as relay.cuh describes.
#pragma once

#include "access/plain.cuh"
#include "block/lean.cuh"
#include "device/look_back.cuh"
#include "device/relay.cuh"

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

template <class Tiling, int Batch, class Load, class Init, class Op, class Store>
struct ScanJob {
  using T = typename Load::Item;
  static constexpr int kCount = Tiling::kPackItems;
  // Where speed gains little from more, less is inlined.
  static constexpr int kFew = Batch < 2 ? Batch : 2;
  using Pack = Words<kWordsIn<T[kCount]>>;

  struct Held {
    Pack packs[Tiling::kPacks];
  };

  struct Storage {
    Pack parked[Tiling::kPacks][Tiling::kThreads];
    T ends[2][Tiling::kRowsInLane * kWarp + 1];
  };

  const ScanParams& params;
  const u64 length;
  const Load load;
  const Init init;
  const Op op;
  const Store store;
  Storage& shared;

  __device__ __forceinline__ void read(u32 number, int turn, Held& held) const {
    prefetch_ahead<Tiling>(load, number, params.prefetch_distance, length);
    const Tile<Tiling> tile(number, length);
    takes_full_path(tile) ? upsweep<true>(tile, shared.ends[turn], held)
                          : upsweep<false>(tile, shared.ends[turn], held);
  }

  __device__ __forceinline__ void look_back(u32 number, int turn) const {
    scan_rows(params.workspace, Tile<Tiling>(number, length), tile_count<Tiling>(length), init.one(0),
              params.is_exclusive != 0, op, shared.ends[turn]);
  }

  __device__ __forceinline__ void park(u32, int, const Held& held) const {
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) shared.parked[p][threadIdx.x] = held.packs[p];
  }

  __device__ __forceinline__ void write(u32 number, int turn) const {
    const Tile<Tiling> tile(number, length);
    takes_full_path(tile) && number != 0 ? downsweep<true>(tile, shared.ends[turn])
                                         : downsweep<false>(tile, shared.ends[turn]);
  }

  // With more than one batch the loop stays rolled, and what is held goes to local memory.
  template <bool Full>
  __device__ __forceinline__ void upsweep(const Tile<Tiling>& tile, T* ends, Held& held) const {
#pragma unroll 1
    for (int first = 0; first < Tiling::kPacks; first += Batch) {
      const int offset = first * Tiling::kRowItems;
      T items[Batch][kCount];
      load.template tile<Full>(tile.thread_first() + offset, tile.thread_valid() - offset, items);
#pragma unroll
      for (int p = 0; p < Batch; ++p) {
        warp_upsweep<Full>(items[p], tile.row_valid(first + p), op);
        if (lane_id() == kWarp - 1) ends[Tiling::row(first + p) + 1] = items[p][kCount - 1];
        held.packs[first + p] = to_words(items[p]);
      }
    }
  }

  // Inner tiles are full and have a prefix, so they test neither.
  template <bool Inner>
  __device__ __forceinline__ void downsweep(const Tile<Tiling>& tile, const T* ends) const {
#pragma unroll(Inner ? kFew : 1)
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const Pack parked = shared.parked[p][threadIdx.x];
      T items[1][kCount];
      memcpy(items, &parked, sizeof(items));
      const int row = Tiling::row(p);
      const Prefixes<T> prefixes{ends[row], ends[row + 1], Inner || params.is_exclusive || tile.number != 0 || row != 0};
      const T before = warp_downsweep<Inner>(items[0], tile.row_valid(p), prefixes, op);
      if (params.is_exclusive) shift_in(before, items[0]);
      const int offset = p * Tiling::kRowItems;
      store.template tile<Inner>(tile.thread_first() + offset, tile.thread_valid() - offset, items);
    }
  }
};

template <class Tiling, int Batch, class Load, class Init, class Op, class Store>
__device__ __forceinline__ void scan_tiles(const ScanParams& params, Load load, Init init, Op op, Store store) {
  using Job = ScanJob<Tiling, Batch, Load, Init, Op, Store>;
  __shared__ typename Job::Storage shared;
  Job job{params, params.length.get(), load, init, op, store, shared};
  relay_tiles<Tiling>(params.workspace.counters, tile_count<Tiling>(job.length), job);
}

}  // namespace upsweep
