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

// The total of a row or more, with marks that are 0 unless it holds a head. If they `Count`, they are its number of
// heads. They are kept in words, so that nothing is padded.
template <class T, bool Counts>
struct Marked {
  T value;
  u32 words[Counts ? 2 : 1];

  __device__ u64 marks() const { return Counts ? u64(words[Counts]) << 32 | words[0] : words[0]; }

  __device__ void mark(u64 marks) {
    words[Counts] = u32(marks >> 32);
    words[0] = u32(marks);
  }
};

template <class Op>
struct Restarting {
  static constexpr int kUnroll = Op::kUnroll;
  Op op;

  template <class T, bool Counts>
  __device__ Marked<T, Counts> operator()(const Marked<T, Counts>& a, Marked<T, Counts> b) const {
    if (b.marks() == 0) b.value = op(a.value, b.value);
    b.mark(Counts ? a.marks() + b.marks() : a.marks() | b.marks());
    return b;
  }
};

// One thread's part in a tile.
template <class Tiling, int Batch, bool Reduces, class T, class Op>
class SegmentedTile {
  static constexpr int kCount = Tiling::kPackItems;
  static constexpr int kFew = Batch < 4 ? Batch : 4;
  static_assert(Tiling::kPacks * kCount <= 64 && Batch * kCount <= 32, "heads are the bits of a word");
  // A pack is parked in parts of at most 16 bytes, which keeps the lanes in different banks.
  static constexpr int kPackWords = kWordsIn<T[kCount]>;
  static constexpr int kParts = (kPackWords + 3) / 4;
  using Part = Words<kPackWords / kParts>;

 public:
  struct Storage {
    Part parked[Tiling::kWarps][Tiling::kPacks][kParts][kWarp];
    // How many of the warp's heads precede each pack.
    u16 ranks[Reduces ? Tiling::kPacks : 1][Tiling::kThreads];
    Marked<T, Reduces> ends[Tiling::kRowsInLane * kWarp + 1];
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
      int ranks[kAtOnce];
      const int in_batch = Reduces ? rank_packs<kCount>(heads, ranks) : 0;
      int row_start = 0;
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) {
        const Restarts restarts(of_pack(heads, p));
        warp_upsweep<Full>(items[p], tile_.row_valid(first + p), op_, restarts);
        int marks = restarts.any();
        if constexpr (Reduces) {
          shared_.ranks[first + p][threadIdx.x] = warp_heads_ + ranks[p];
          // This is right in the last lane, whose pack ends the row.
          marks = ranks[p] + __popc(of_pack(heads, p)) - row_start;
          row_start += marks;
        }
        if (lane_id() == kWarp - 1) {
          auto& total = shared_.ends[Tiling::row(first + p) + 1];
          total.value = items[p][kCount - 1];
          total.mark(marks);
        }
        park(first + p, items[p]);
      }
      warp_heads_ += in_batch;
    }
  }

  __device__ int warp_heads() const { return warp_heads_; }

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
#pragma unroll 1
    for (int first = 0; first < Tiling::kPacks && (Inner || tile_.row_valid(first) > 0); first += kAtOnce) {
      const u32 heads = u32(heads_ >> first * kCount);
      T items[kAtOnce][kCount];
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) unpark(first + p, items[p]);
      __syncwarp();
#pragma unroll
      for (int p = 0; p < kAtOnce; ++p) {
        const T before = downsweep<Inner>(first + p, of_pack(heads, p), items[p]);
        Cursor<T> next(packed + shared_.ranks[first + p][threadIdx.x]);
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          next.append_if(heads & 1u << (p * kCount + i), i == 0 ? before : items[p][i == 0 ? 0 : i - 1]);
          const bool is_last = tile_.thread_valid() - (first + p) * Tiling::kRowItems == i + 1;
          if (!Inner && is_last_tile && is_last) finish(items[p][i], next - Cursor<T>(packed));
        }
      }
    }
    __syncwarp();
    return packed;
  }

  // Lists the places, among the warp's items, of its first heads.
  __device__ __forceinline__ void list_places(u16* places, int limit) const {
    __syncwarp();
#pragma unroll 1
    for (int p = 0; p < Tiling::kPacks && tile_.row_valid(p) > 0; ++p) {
      const int before = p * Tiling::kRowItems + lane_id() * kCount - 1;
      int rank = shared_.ranks[p][threadIdx.x];
#pragma unroll 1
      for (u32 left = of_pack(heads_, p); left != 0 && rank < limit; left &= left - 1) places[rank++] = before + __ffs(left);
    }
    __syncwarp();
  }

  // Room for the places of all the warp's heads, once its totals are stored.
  __device__ u16* spare() const { return reinterpret_cast<u16*>(shared_.parked[warp_id()]); }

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

  const Tile<Tiling> tile_;
  Storage& shared_;
  const Op op_;
  u64 heads_ = 0;
  int warp_heads_ = 0;
};

// Copies the key at each of a warp's heads. The first few are read before the tile waits for its place, while they are
// still in the cache. Any others are read afterwards.
template <class Tiling, class Carry>
class RunKeys {
  // Enough for runs of 16 items, with some to spare.
  static constexpr int kInLane = Tiling::kWarpItems / (16 * kWarp) + 1;
  static constexpr int kAtOnce = kInLane * kWarp;

 public:
  __device__ RunKeys(const Tile<Tiling>& tile, int heads)
      : first_(tile.first + warp_id() * Tiling::kWarpItems), heads_(heads) {}

  template <class Share>
  __device__ __forceinline__ void read_first(const Share& share) const {
    __shared__ u16 places[Tiling::kWarps][kAtOnce];
    if (heads_ == 0) return;
    share.list_places(places[warp_id()], kAtOnce);
    hold(places[warp_id()], 0);
  }

  template <class Share>
  __device__ __forceinline__ void store(const Share& share, u64 earlier, u64 capacity) const {
    const int keys = int(min(u64(heads_), capacity - min(earlier, capacity)));
    Carry{}.template release<kInLane>(earlier + lane_id(), keys - lane_id());
    if (keys <= kAtOnce) return;
    share.list_places(share.spare(), Tiling::kWarpItems);
#pragma unroll 1
    for (int key = kAtOnce; key < keys; key += kAtOnce) {
      hold(share.spare(), key);
      Carry{}.template release<kInLane>(earlier + key + lane_id(), keys - key - lane_id());
    }
  }

 private:
  __device__ __forceinline__ void hold(const u16* places, int key) const {
    u64 sources[kInLane];
#pragma unroll
    for (int i = 0; i < kInLane; ++i) sources[i] = first_ + places[min(key + i * kWarp + lane_id(), heads_ - 1)];
    Carry{}.hold(sources);
  }

  const u64 first_;
  const int heads_;
};

// Stores the total of each run that one of a warp's heads ends, and that of the vector's last run.
template <class Share, class Store>
__device__ __forceinline__ void store_totals(const SegmentedScanParams& params, bool is_last_tile, const Share& share,
                                             u64 earlier, int heads, const Store& store) {
  const auto finish = [&](const auto& total, int rank) {
    const u64 runs = earlier + rank;
    if (runs <= params.capacity) store.one(runs - 1, total);
    *params.runs = runs;
    if (params.mirror) *params.mirror = runs;
  };
  const auto* totals =
      is_last_tile ? share.template pack_totals<false>(true, finish) : share.template pack_totals<true>(false, finish);
  const int skipped = earlier == 0;
  if (heads != 0) copy_run<kWarp>(totals + skipped, heads - skipped, earlier + skipped - 1, params.capacity, store);
}

template <class Tiling, int Batch, bool Reduces, class Load, class Init, class Op, class Carry, class Store>
__device__ __forceinline__ void scan_segments(const SegmentedScanParams& params, Load load, Init init, Op op, Carry,
                                              Store store) {
  using T = typename Load::Item;
  using Share = SegmentedTile<Tiling, Batch, Reduces, T, Op>;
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
  const int heads = part.warp_heads();
  const RunKeys<Tiling, Carry> keys(tile, heads);

  __syncthreads();
  if constexpr (Reduces) keys.read_first(part);
  if (warp_id() == 0) scan_rows(params.workspace, tile, tiles, Marked<T, Reduces>{}, false, Restarting<Op>{op}, shared.ends);
  __syncthreads();

  if constexpr (Reduces) {
    const u64 earlier = shared.ends[Tiling::row(0)].marks();
    store_totals(params, tile.number == tiles - 1, part, earlier, heads, store);
    keys.store(part, earlier, params.capacity);
  } else if (tile.is_full()) {
    part.template store_prefixes<true>(params.is_exclusive, init.one(0), store);
  } else {
    part.template store_prefixes<false>(params.is_exclusive, init.one(0), store);
  }
}

}  // namespace upsweep
