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

// The steps that a segmented scan and a reduction by runs share.
template <class Tiling, int Batch, bool Reduces, class Load, class Op>
struct SegmentedSweeps {
  using T = typename Load::Item;
  static constexpr int kCount = Tiling::kPackItems;
  static constexpr int kFew = Batch > 1 && kCount <= 4 ? 2 : 1;
  static_assert(Tiling::kPacks * kCount <= 32, "heads are the bits of a word");
  // A pack is parked in parts of at most 16 bytes, which keeps the lanes in different banks.
  static constexpr int kPackWords = kWordsIn<T[kCount]>;
  static constexpr int kParts = (kPackWords + 3) / 4;
  using Part = Words<kPackWords / kParts>;

  struct Held {
    // As words, because nvcc 13.0 drops most of a memcpy between rows of arrays of items.
    Words<kPackWords> packs[Tiling::kPacks];
    u32 heads;
  };

  struct Storage {
    Part parked[Tiling::kWarps][Tiling::kPacks][kParts][kWarp];
    // How many of the warp's heads precede each pack.
    u16 ranks[2][Reduces ? Tiling::kPacks : 1][Reduces ? Tiling::kThreads : 1];
    Marked<T, Reduces> ends[2][Tiling::kRowsInLane * kWarp + 1];
  };

  const SegmentedScanParams& params;
  const u64 length;
  const Load load;
  const Op op;
  Storage& shared;
  u32 parked_heads;

  __device__ __forceinline__ void read(u32 number, int turn, Held& held) const {
    prefetch_ahead<Tiling>(load, number, params.prefetch_distance, length);
    const Tile<Tiling> tile(number, length);
    takes_full_path(tile) ? upsweep<true>(tile, turn, held) : upsweep<false>(tile, turn, held);
  }

  __device__ __forceinline__ void look_back(u32 number, int turn) const {
    scan_rows(params.workspace, Tile<Tiling>(number, length), tile_count<Tiling>(length), Marked<T, Reduces>{}, false,
              Restarting<Op>{op}, shared.ends[turn]);
  }

  __device__ __forceinline__ void park(u32, int, const Held& held) {
    parked_heads = held.heads;
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
#pragma unroll
      for (int i = 0; i < kParts; ++i) {
        Part part;
#pragma unroll
        for (int w = 0; w < kWordsIn<Part>; ++w) part.word[w] = held.packs[p].word[i * kWordsIn<Part> + w];
        shared.parked[warp_id()][p][i][lane_id()] = part;
      }
    }
  }

  static __device__ u32 of_pack(u32 heads, int pack) { return heads >> pack * kCount & ((1u << kCount) - 1); }

  template <bool Full>
  __device__ __forceinline__ void upsweep(const Tile<Tiling>& tile, int turn, Held& held) const {
    int warp_heads = 0;
    held.heads = 0;
#pragma unroll 1
    for (int first = 0; first < Tiling::kPacks; first += Batch) {
      const int offset = first * Tiling::kRowItems;
      T items[Batch][kCount];
      u32 heads = load.template flagged_tile<Full>(tile.thread_first() + offset, tile.thread_valid() - offset, items);
      heads |= tile.thread_first() + offset == 0;
      held.heads |= heads << first * kCount;
      int ranks[Batch];
      const int in_batch = Reduces ? rank_packs<kCount>(heads, ranks) : 0;
      int row_start = 0;
#pragma unroll
      for (int p = 0; p < Batch; ++p) {
        const Restarts restarts(of_pack(heads, p));
        warp_upsweep<Full>(items[p], tile.row_valid(first + p), op, restarts);
        int marks = restarts.any();
        if constexpr (Reduces) {
          shared.ranks[turn][first + p][threadIdx.x] = warp_heads + ranks[p];
          // This is right in the last lane, whose pack ends the row.
          marks = ranks[p] + __popc(of_pack(heads, p)) - row_start;
          row_start += marks;
        }
        if (lane_id() == kWarp - 1) {
          auto& total = shared.ends[turn][Tiling::row(first + p) + 1];
          total.value = items[p][kCount - 1];
          total.mark(marks);
        }
        held.packs[first + p] = to_words(items[p]);
      }
      warp_heads += in_batch;
    }
  }

  // Gives a parked pack's prefixes, and returns the one before them. The vector's first item is a head, so whatever
  // stands before it is never used.
  template <bool Full>
  __device__ __forceinline__ T downsweep(const Tile<Tiling>& tile, int turn, int pack, T (&items)[kCount]) const {
    Part parts[kParts];
#pragma unroll
    for (int i = 0; i < kParts; ++i) parts[i] = shared.parked[warp_id()][pack][i][lane_id()];
    memcpy(items, parts, sizeof(items));
    const auto* ends = shared.ends[turn] + Tiling::row(pack);
    const Prefixes<T> prefixes{ends[0].value, ends[1].value, true};
    return warp_downsweep<Full>(items, tile.row_valid(pack), prefixes, op, Restarts(of_pack(parked_heads, pack)));
  }
};

template <class Tiling, class Sweeps, class Init, class Store>
struct SegmentedScanJob : Sweeps {
  const Init init;
  const Store store;

  __device__ __forceinline__ void write(u32 number, int turn) const {
    const Tile<Tiling> tile(number, this->length);
    takes_full_path(tile) ? store_prefixes<true>(tile, turn) : store_prefixes<false>(tile, turn);
  }

  template <bool Full>
  __device__ __forceinline__ void store_prefixes(const Tile<Tiling>& tile, int turn) const {
    const auto start = init.one(0);
#pragma unroll(Full ? Sweeps::kFew : 1)
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const int offset = p * Tiling::kRowItems;
      const int valid = tile.thread_valid() - offset;
      typename Sweeps::T items[1][Tiling::kPackItems];
      const auto before = this->template downsweep<Full>(tile, turn, p, items[0]);
      if (this->params.is_exclusive) {
        const u32 heads = Sweeps::of_pack(this->parked_heads, p);
        shift_in_segments(before, items[0], Full ? Tiling::kPackItems : valid, heads, start, this->op);
      }
      store.template tile<Full>(tile.thread_first() + offset, valid, items);
    }
  }
};

// Stores the total of each run, and the key at its head. `Packed` keys are as wide as the values, and wait beside them in
// shared memory. Others, of any width, are fetched once their places are known, which is slower.
template <class Tiling, bool Packed, class Sweeps, class Keys, class Carry, class Store>
struct RunsJob : Sweeps {
  using T = typename Sweeps::T;
  static constexpr int kCount = Tiling::kPackItems;
  static constexpr int kFetched = 4;

  struct Held : Sweeps::Held {
    T keys[Tiling::kPacks][kCount];
  };

  const Keys keys;
  Carry carry;
  const Store store;

  __device__ __forceinline__ void read(u32 number, int turn, Held& held) const {
    prefetch_ahead<Tiling>(this->load, number, this->params.prefetch_distance, this->length);
    const Tile<Tiling> tile(number, this->length);
    takes_full_path(tile) ? read<true>(tile, turn, held) : read<false>(tile, turn, held);
  }

  template <bool Full>
  __device__ __forceinline__ void read(const Tile<Tiling>& tile, int turn, Held& held) const {
    if constexpr (Packed) keys.template tile<Full>(tile.thread_first(), tile.thread_valid(), held.keys);
    this->template upsweep<Full>(tile, turn, held);
  }

  __device__ __forceinline__ void park(u32 number, int turn, const Held& held) {
    Sweeps::park(number, turn, held);
    if constexpr (Packed) {
#pragma unroll
      for (int p = 0; p < Tiling::kPacks; ++p) append_flagged(packed_keys() + rank(turn, p), held.heads, p, held.keys[p]);
    }
  }

  __device__ __forceinline__ void write(u32 number, int turn) {
    const Tile<Tiling> tile(number, this->length);
    const u64 capacity = this->params.capacity;
    const u64 earlier = this->shared.ends[turn][Tiling::row(0)].marks();
    constexpr int kLast = Tiling::kPacks - 1;
    const int heads = shuffle_from(rank(turn, kLast) + __popc(Sweeps::of_pack(this->parked_heads, kLast)), kWarp - 1);
    T* totals = reinterpret_cast<T*>(this->shared.parked[warp_id()]);
    if (!kLean && !is_last(tile)) {
      pack_totals<true>(tile, turn, earlier, totals);
    } else {
      pack_totals<false>(tile, turn, earlier, totals);
    }
    // A head ends the run before it, and the first has none.
    const int keys_stored = int(min(u64(heads), capacity - min(earlier, capacity)));
    if constexpr (Packed) {
      const int ends_stored = earlier <= capacity ? min(heads, keys_stored + 1) : 0;
#pragma unroll 1
      for (int i = lane_id(); i < ends_stored; i += kWarp) {
        const T total = totals[i], key = packed_keys()[i];
        if (earlier + i != 0) store.one(earlier + i - 1, total);
        if (i < keys_stored) carry.one(earlier + i, key);
      }
    } else if (heads != 0) {
      const int skipped = earlier == 0;
      copy_run<kWarp>(totals + skipped, heads - skipped, earlier + skipped - 1, capacity, store);
      fetch_keys(tile, turn, earlier, keys_stored);
    }
  }

  __device__ bool is_last(const Tile<Tiling>& tile) const { return tile.first + Tiling::kItems >= this->length; }

  __device__ int rank(int turn, int pack) const { return this->shared.ranks[turn][pack][threadIdx.x]; }

  static __device__ T* packed_keys() {
    __shared__ T packed[Tiling::kWarps][Tiling::kWarpItems];
    return packed[warp_id()];
  }

  // Packs the prefix before each of the warp's heads over its parked items. The last tile also ends the last run.
  template <bool Inner>
  __device__ __forceinline__ void pack_totals(const Tile<Tiling>& tile, int turn, u64 earlier, T* totals) const {
#pragma unroll(Inner ? Sweeps::kFew : 1)
    for (int p = 0; p < Tiling::kPacks; ++p) {
      const u32 heads = Sweeps::of_pack(this->parked_heads, p);
      T items[kCount];
      const T before = this->template downsweep<Inner>(tile, turn, p, items);
      const int valid = tile.thread_valid() - p * Tiling::kRowItems;
      if (!Inner && (!kLean || is_last(tile)) && valid > 0 && valid <= kCount) {
        T last = items[0];
#pragma unroll
        for (int i = 1; i < kCount; ++i) last = i < valid ? items[i] : last;
        finish(last, earlier + rank(turn, p) + __popc(heads));
      }
      shift_in(before, items);
      __syncwarp();
      append_flagged(totals + rank(turn, p), heads, 0, items);
    }
    __syncwarp();
  }

  __device__ __forceinline__ void finish(const T& total, u64 runs) const {
    if (runs <= this->params.capacity) store.one(runs - 1, total);
    *this->params.runs = runs;
    if (this->params.mirror) *this->params.mirror = runs;
  }

  // Lists the heads' places among the warp's items over its totals, which have been stored.
  __device__ __forceinline__ void fetch_keys(const Tile<Tiling>& tile, int turn, u64 earlier, int count) {
    u32* places = reinterpret_cast<u32*>(this->shared.parked[warp_id()]);
    __syncwarp();
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) {
      u32 offsets[kCount];
#pragma unroll
      for (int i = 0; i < kCount; ++i) offsets[i] = Tiling::thread_offset() + p * Tiling::kRowItems + i;
      append_flagged(places + rank(turn, p), this->parked_heads, p, offsets);
    }
    __syncwarp();
#pragma unroll 1
    for (int key = lane_id(); key < count; key += kFetched * kWarp) {
      u64 sources[kFetched];
#pragma unroll
      for (int i = 0; i < kFetched; ++i) sources[i] = tile.first + places[min(key + i * kWarp, count - 1)];
      carry.hold(sources);
      carry.template release<kFetched>(earlier + key, count - key);
    }
  }
};

enum class Results { prefixes, packed_runs, fetched_runs };

// `other` is a scan's `init`, or the keys that a reduction packs.
template <class Tiling, int Batch, Results Kind, class Load, class Other, class Op, class Carry, class Store>
__device__ __forceinline__ void scan_segments(const SegmentedScanParams& params, Load load, Other other, Op op,
                                              Carry carry, Store store) {
  constexpr bool kReduces = Kind != Results::prefixes;
  using Sweeps = SegmentedSweeps<Tiling, Batch, kReduces, Load, Op>;
  __shared__ typename Sweeps::Storage shared;
  const u64 length = params.length.get();
  if (length == 0) {
    if (kReduces && blockIdx.x == 0 && threadIdx.x == 0) {
      *params.runs = 0;
      if (params.mirror) *params.mirror = 0;
    }
    return;
  }
  const Sweeps sweeps{params, length, load, op, shared, 0};
  if constexpr (kReduces) {
    RunsJob<Tiling, Kind == Results::packed_runs, Sweeps, Other, Carry, Store> job{sweeps, other, carry, store};
    relay_tiles<Tiling>(params.workspace.counters, tile_count<Tiling>(length), job);
  } else {
    SegmentedScanJob<Tiling, Sweeps, Other, Store> job{sweeps, other, store};
    relay_tiles<Tiling>(params.workspace.counters, tile_count<Tiling>(length), job);
  }
}

}  // namespace upsweep
