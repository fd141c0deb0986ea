// The scan of device/scan.cuh under an operator that restarts at each segment's head.
//
// Within a tile the heads are bits, so only the values are shuffled and parked. Totals carry marks beside their value.
// A reduction by runs is the same scan, which keeps only the prefix before each head.
#pragma once

#include "block/compact.cuh"
#include "device/scan.cuh"

namespace upsweep {

struct SegmentedScanParams {
  Operands operands;
  Length length;
  Workspace workspace;
  u64 prefetch_distance;
  u64 is_exclusive;
  // The rest are for a reduction by runs. `mirror` is host memory that gets their number too, or null.
  u64 capacity;
  u64* runs;
  u64* mirror;
};

// The total of a row or more. A warp's heads are all counted with its last row.
template <class T>
struct Marked {
  T value;
  u32 marks[2];

  __device__ bool has_head() const { return marks[0] & 1; }
  __device__ u64 heads() const { return (u64(marks[1]) << 32 | marks[0]) >> 1; }

  __device__ void mark(u64 heads, bool has_head) {
    marks[0] = u32(heads << 1) | has_head;
    marks[1] = u32(heads >> 31);
  }
};

template <class Op>
struct Restarting {
  static constexpr int kUnroll = Op::kUnroll;
  Op op;

  template <class T>
  __device__ Marked<T> operator()(const Marked<T>& a, Marked<T> b) const {
    if (!b.has_head()) b.value = op(a.value, b.value);
    b.mark(a.heads() + b.heads(), a.has_head() || b.has_head());
    return b;
  }
};

// One thread's part in a tile.
template <class Tiling, int Batch, class T, class Op>
class SegmentedTile {
  static constexpr int kCount = Tiling::kPackItems;
  static constexpr int kFew = Batch * kCount <= 16 ? Batch : 16 / kCount;
  static_assert(Tiling::kPacks * kCount <= 64 && Batch * kCount <= 32, "heads are the bits of a word");
  // A pack is parked in parts of at most 16 bytes, which keeps the lanes in different banks.
  static constexpr int kPackWords = kWordsIn<T[kCount]>;
  static constexpr int kParts = (kPackWords + 3) / 4;
  using Part = Words<kPackWords / kParts>;

 public:
  struct Storage {
    Part parked[Tiling::kWarps][Tiling::kPacks][kParts][kWarp];
    Marked<T> ends[Tiling::kRowsInLane * kWarp + 1];
  };

  __device__ SegmentedTile(const Tile<Tiling>& tile, Storage& shared, Op op) : tile_(tile), shared_(shared), op_(op) {}

  template <bool Full, class Load>
  __device__ __forceinline__ void upsweep(const Load& load) {
    constexpr int kAtOnce = Full ? Batch : 1;
#pragma unroll 1
    for (int first = 0; first < Tiling::kPacks && (Full || tile_.row_valid(first) > 0); first += kAtOnce) {
      const int offset = first * Tiling::kRowItems;
      T items[kAtOnce][kCount];
      u32 heads = load.template flagged_tile<Full>(tile_.thread_first() + offset, tile_.thread_valid() - offset, items);
      heads |= tile_.thread_first() + offset == 0;
      heads_ |= u64(heads) << first * kCount;
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) {
        const Restarts restarts(of_pack(heads, p));
        warp_upsweep<Full>(items[p], tile_.row_valid(first + p), op_, restarts);
        if (lane_id() == kWarp - 1) {
          Marked<T>& total = shared_.ends[Tiling::row(first + p) + 1];
          total.value = items[p][kCount - 1];
          total.mark(0, restarts.any());
        }
        park(first + p, items[p]);
      }
    }
  }

  // Returns how many heads the warp has.
  __device__ __forceinline__ int count_heads() {
    const int heads = warp_inclusive_sum(__popcll(heads_));
    if (lane_id() == kWarp - 1 && tile_.row_valid(Tiling::kPacks - 1) > 0) {
      Marked<T>& last = shared_.ends[Tiling::row(Tiling::kPacks)];
      last.mark(heads, last.has_head());
    }
    return shuffle_from(heads, kWarp - 1);
  }

  template <bool Inner, class Store>
  __device__ __forceinline__ void store_prefixes(bool is_exclusive, const T& init, const Store& store) const {
#pragma unroll(Inner ? kFew : 1)
    for (int p = 0; p < Tiling::kPacks; ++p) {
      if (!Inner && tile_.row_valid(p) <= 0) break;
      const int offset = p * Tiling::kRowItems;
      const int valid = tile_.thread_valid() - offset;
      const u32 heads = of_pack(heads_, p);
      T items[1][kCount];
      unpark(p, items[0]);
      const T before = downsweep<Inner>(p, heads, items[0]);
      if (is_exclusive) shift_in_segments(before, items[0], Inner ? kCount : valid, heads, init, op_);
      store.template tile<Inner>(tile_.thread_first() + offset, valid, items);
    }
  }

  // Packs the prefix before each of the warp's heads over its parked items. The vector's last item goes to
  // finish(its prefix, the warp's heads).
  template <bool Inner, class Finish>
  __device__ __forceinline__ const T* pack_totals(bool is_last_tile, Finish finish) const {
    constexpr int kAtOnce = Inner ? kFew : 1;
    T* packed = reinterpret_cast<T*>(shared_.parked[warp_id()]);
    for_each_group<Inner, kAtOnce>([&](int first, u32 heads, const int (&ranks)[kAtOnce]) {
      T items[kAtOnce][kCount];
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) unpark(first + p, items[p]);
      __syncwarp();
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) {
        const T before = downsweep<Inner>(first + p, of_pack(heads, p), items[p]);
        int rank = ranks[p];
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          if (heads >> (p * kCount + i) & 1) packed[rank++] = i == 0 ? before : items[p][i == 0 ? 0 : i - 1];
          const bool is_last = tile_.thread_valid() - (first + p) * Tiling::kRowItems == i + 1;
          if (!Inner && is_last_tile && is_last) finish(items[p][i], rank);
        }
      }
    });
    return packed;
  }

  // Packs the place of each head in the warp's items, over whatever was there.
  __device__ __forceinline__ const u16* pack_places() const {
    u16* packed = reinterpret_cast<u16*>(shared_.parked[warp_id()]);
    __syncwarp();
    for_each_group<true, kFew>([&](int first, u32 heads, const int (&ranks)[kFew]) {
#pragma unroll
      for (int p = 0; p < kFew; ++p) {
        u16* place = packed + ranks[p];
        const int before = (first + p) * Tiling::kRowItems + lane_id() * kCount - 1;
#pragma unroll 1
        for (u32 left = of_pack(heads, p); left != 0; left &= left - 1) *place++ = before + __ffs(left);
      }
    });
    return packed;
  }

 private:
  template <class Bits>
  static __device__ u32 of_pack(Bits heads, int pack) { return u32(heads >> pack * kCount) & ((1u << kCount) - 1); }

  __device__ __forceinline__ void park(int pack, const T (&items)[kCount]) {
    Part parts[kParts];
    memcpy(parts, items, sizeof(items));
#pragma unroll
    for (int i = 0; i < kParts; ++i) shared_.parked[warp_id()][pack][i][lane_id()] = parts[i];
  }

  __device__ __forceinline__ void unpark(int pack, T (&items)[kCount]) const {
    Part parts[kParts];
#pragma unroll
    for (int i = 0; i < kParts; ++i) parts[i] = shared_.parked[warp_id()][pack][i][lane_id()];
    memcpy(items, parts, sizeof(items));
  }

  // The vector's first item is a head, so whatever stands before it is never used.
  template <bool Inner>
  __device__ __forceinline__ T downsweep(int pack, u32 heads, T (&items)[kCount]) const {
    const int row = Tiling::row(pack);
    const Prefixes<T> prefixes{shared_.ends[row].value, shared_.ends[row + 1].value, true};
    return warp_downsweep<Inner>(items, tile_.row_valid(pack), prefixes, op_, Restarts(heads));
  }

  // Calls visit(first pack, its group's heads, how many of the warp's heads precede each pack).
  template <bool All, int Packs, class Visit>
  __device__ __forceinline__ void for_each_group(Visit visit) const {
    int earlier = 0;
#pragma unroll 1
    for (int first = 0; first < Tiling::kPacks && (All || tile_.row_valid(first) > 0); first += Packs) {
      const u32 heads = u32(heads_ >> first * kCount);
      int ranks[Packs];
      const int count = rank_packs<kCount>(heads, ranks);
#pragma unroll
      for (int p = 0; p < Packs; ++p) ranks[p] += earlier;
      visit(first, heads, ranks);
      earlier += count;
    }
    __syncwarp();
  }

  const Tile<Tiling> tile_;
  Storage& shared_;
  const Op op_;
  u64 heads_ = 0;
};

// Stores the total and the key of each run that a warp's heads end and start.
template <class Tiling, class Share, class Carry, class Store>
__device__ __forceinline__ void store_runs(const SegmentedScanParams& params, const Tile<Tiling>& tile, bool is_last_tile,
                                           const Share& part, u64 earlier, int heads, Carry carry, const Store& store) {
  const auto finish = [&](const auto& total, int rank) {
    const u64 runs = earlier + rank;
    if (runs <= params.capacity) store.one(runs - 1, total);
    *params.runs = runs;
    if (params.mirror) *params.mirror = runs;
  };
  const auto* totals =
      is_last_tile ? part.template pack_totals<false>(true, finish) : part.template pack_totals<true>(false, finish);
  if (heads == 0) return;
  const int skipped = earlier == 0;
  copy_run<kWarp>(totals + skipped, heads - skipped, earlier + skipped - 1, params.capacity, store);

  constexpr int kAtOnce = Tiling::kWarpItems < 512 ? 1 : Tiling::kWarpItems < 2048 ? 2 : 4;
  const u16* places = part.pack_places();
  const int keys = int(min(u64(heads), params.capacity - min(earlier, params.capacity)));
#pragma unroll 1
  for (int key = lane_id(); key < keys; key += kAtOnce * kWarp) {
    u64 sources[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      sources[i] = tile.first + warp_id() * Tiling::kWarpItems + places[min(key + i * kWarp, keys - 1)];
    }
    carry(sources, earlier + key, keys - key);
  }
}

template <class Tiling, int Batch, bool Reduces, class Load, class Init, class Op, class Carry, class Store>
__device__ __forceinline__ void scan_segments(const SegmentedScanParams& params, Load load, Init init, Op op, Carry carry,
                                              Store store) {
  using T = typename Load::Item;
  using Share = SegmentedTile<Tiling, Batch, T, Op>;
  __shared__ typename Share::Storage shared;
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  if (blockIdx.x >= tiles) return;
  if (length == 0) {
    if (Reduces && threadIdx.x == 0) *params.runs = 0;
    if (Reduces && threadIdx.x == 0 && params.mirror) *params.mirror = 0;
    return;
  }

  prefetch_ahead<Tiling>(load, params.prefetch_distance, length);
  const Tile<Tiling> tile(claim_tile(params.workspace.counters, tiles), length);
  Share part(tile, shared, op);
  if (tile.is_full()) {
    part.template upsweep<true>(load);
  } else {
    part.template upsweep<false>(load);
  }
  const int heads = Reduces ? part.count_heads() : 0;

  __syncthreads();
  if (warp_id() == 0) scan_rows(params.workspace, tile, tiles, Marked<T>{}, false, Restarting<Op>{op}, shared.ends);
  __syncthreads();

  if constexpr (Reduces) {
    store_runs(params, tile, tile.number == tiles - 1, part, shared.ends[Tiling::row(0)].heads(), heads, carry, store);
  } else if (tile.is_full()) {
    part.template store_prefixes<true>(params.is_exclusive, init.one(0), store);
  } else {
    part.template store_prefixes<false>(params.is_exclusive, init.one(0), store);
  }
}

}  // namespace upsweep
