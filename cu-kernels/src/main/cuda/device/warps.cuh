// Shuffles, votes, reductions and scans of logical warps of up to 64 items. A lane holds two, so a row holds whole warps.
#pragma once

#include "access/plain.cuh"
#include "block/tile.cuh"
#include "warp/lanes.cuh"
#include "warp/reduce.cuh"
#include "warp/scan.cuh"

namespace upsweep {

struct WarpParams {
  Operands operands;
  Length length;
  u64 width;
  // A Fold, or whether a ballot asks only if it is unanimous.
  u64 variant;
};

enum class Fold : u64 { kReduce, kInclusive, kExclusive };

// Where an item lies in its row, and where its logical warp starts and ends there.
struct RowPlace {
  int item;
  int first;
  int end;

  __device__ RowPlace(int slot, int width, int row_valid)
      : item(2 * lane_id() + slot), first(item & -width), end(min(first + width, row_valid)) {}

  __device__ bool leads() const { return item == first && item < end; }
};

template <class Tiling>
__device__ __forceinline__ u64 warp_number(const Tile<Tiling>& tile, int pack, const RowPlace& place, int width) {
  return (tile.first + Tiling::row(pack) * Tiling::kRowItems + place.item) >> (__ffs(width) - 1);
}

struct Shuffling {
  template <bool Full, class Tiling, class Parts, class T>
  static __device__ __forceinline__ void run(const WarpParams& params, const Tile<Tiling>& tile,
                                             T (&items)[Tiling::kPacks][2]) {
    T lanes[Tiling::kPacks][2];
    typename Parts::Other(params.operands).template tile<Full>(tile.thread_first(), tile.thread_valid(), lanes);
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const T own[] = {items[p][0], items[p][1]};
#pragma unroll
      for (int slot = 0; slot < 2; ++slot) {
        const RowPlace place(slot, params.width, Full ? Tiling::kRowItems : tile.row_valid(p));
        const u32 lane = lanes[p][slot].word[0];
        const int source = lane < u32(max(place.end - place.first, 0)) ? place.first + lane : place.item;
        const T even = shuffle_from(own[0], source / 2);
        const T odd = shuffle_from(own[1], source / 2);
        items[p][slot] = source % 2 == 0 ? even : odd;
      }
    }
    typename Parts::Store(params.operands).template tile<Full>(tile.thread_first(), tile.thread_valid(), items);
  }
};

struct Voting {
  // Bit i moves to bit 2i.
  static __device__ u64 spread(u64 bits) {
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
  }

  template <bool Full, class Tiling, class Parts, class T>
  static __device__ __forceinline__ void run(const WarpParams& params, const Tile<Tiling>& tile,
                                             T (&flags)[Tiling::kPacks][2]) {
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const u64 row = spread(warp_ballot(flags[p][0].word[0] != 0)) |
                      spread(warp_ballot(flags[p][1].word[0] != 0)) << 1;
#pragma unroll
      for (int slot = 0; slot < 2; ++slot) {
        const RowPlace place(slot, params.width, Full ? Tiling::kRowItems : tile.row_valid(p));
        if (!place.leads()) continue;
        const u64 members = ~u64(0) >> (64 - (place.end - place.first));
        const u64 bits = row >> place.first & members;
        typename Parts::Store(params.operands)
            .one(warp_number(tile, p, place, params.width), params.variant ? u64(bits == members) : bits);
      }
    }
  }
};

struct Folding {
  template <bool Full, class Tiling, class Parts, class T>
  static __device__ __forceinline__ void run(const WarpParams& params, const Tile<Tiling>& tile,
                                             T (&items)[Tiling::kPacks][2]) {
    const typename Parts::template Op<Tiling::kPacks> op;
    const typename Parts::Other inits(params.operands);
    const typename Parts::Store store(params.operands);
    const int width = params.width;
    if (Fold(params.variant) == Fold::kReduce) {
      if (const int lanes = width / 2; Full && lanes >= Tiling::kPacks) {
        const T total = warp_reduce_rows(items, lanes, op);
        const int pack = lane_id() & (lanes - 1);
        const u64 warp = warp_number(tile, pack, RowPlace(0, width, Tiling::kRowItems), width);
        if (pack < Tiling::kPacks) store.one(warp, op(inits.one(warp), total));
        return;
      }
#pragma unroll
      for (int p = 0; p < Tiling::kPacks; ++p) {
        const int valid = Full ? Tiling::kRowItems : tile.row_valid(p);
        items[p][0] = warp_reduce<false>(items[p], RowPlace(0, width, valid).end, op);
#pragma unroll
        for (int slot = 0; slot < 2; ++slot) {
          const RowPlace place(slot, width, valid);
          const u64 warp = warp_number(tile, p, place, width);
          if (place.leads()) store.one(warp, op(inits.one(warp), items[p][slot]));
        }
      }
      return;
    }

    const u32 heads = width == 1 ? 3 : (2 * lane_id() & (width - 1)) == 0;
    const Restarts restarts(heads);
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
      warp_upsweep<Full>(items[p], tile.row_valid(p), op, restarts);
      const Prefixes<T> none{items[p][0], items[p][1], false};
      const T before = warp_downsweep<Full>(items[p], tile.row_valid(p), none, op, restarts);
      if (Fold(params.variant) == Fold::kExclusive) {
        shift_in_segments(before, items[p], Full ? 2 : tile.row_valid(p) - 2 * lane_id(), heads, inits.one(0), op);
      }
    }
    store.template tile<Full>(tile.thread_first(), tile.thread_valid(), items);
  }
};

template <class Tiling, class Action, class Parts>
__device__ __forceinline__ void act_on_warps(const WarpParams& params) {
  static_assert(Tiling::kPackItems == 2);
  const u64 length = params.length.get();
  if (blockIdx.x >= tile_count<Tiling>(length)) return;

  const Tile<Tiling> tile(blockIdx.x, length);
  const typename Parts::Load load(params.operands);
  typename Parts::Load::Item items[Tiling::kPacks][2];
  if (Tiling::kPacks > 1 && tile.is_full()) {
    load.template tile<true>(tile.thread_first(), tile.thread_valid(), items);
    Action::template run<true, Tiling, Parts>(params, tile, items);
  } else {
    load.template tile<false>(tile.thread_first(), tile.thread_valid(), items);
    Action::template run<false, Tiling, Parts>(params, tile, items);
  }
}

}  // namespace upsweep
