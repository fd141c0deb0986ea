// Stable merge sort of a vector, or of each of its segments, by any order.
//
// The items are cut into windows of a tile's length. A block sorts together all the segments that start in its window
// and fit its tile. Any other segment is long: it is cut from its own start into chunks, at most one of which starts in
// each window. Blocks sort those too, and passes then merge four runs at a time, which takes half the trips through
// memory that two do.
//
// A launch before each pass finds where the chunks' items come from: four warps for each chunk, or one thread if there
// are very many. In a short sort, blocks find that for themselves, and one launch makes all the passes.
#pragma once

#include "access/plain.cuh"
#include "block/merge_sort.cuh"
#include "device/merge_split.cuh"
#include "device/offsets.cuh"

namespace upsweep {

constexpr int kMostPasses = 30;

enum class MergeSortStage : u64 { kMark, kSort, kSplit, kSplitInWarps, kMerge, kMergeAll };

struct Span {
  u64 start;
  u64 end;
};

// The segment in which a window starts.
struct Border {
  Span span;
  u64 segment;
  u64 is_long;
};

// A sort's first launch clears this.
struct Progress {
  // With segments, the chunks that each pass has.
  u32 busy[kMostPasses];
  // In a launch that makes all the passes, the chunks so far.
  u32 claimed;
  u32 merged;
};

struct MergeSortParams {
  Operands operands;
  Length length;
  Offsets offsets;
  // A segment's items are in buffer 1 when an odd number of its passes remain.
  void* buffers[2];
  u64 passes;
  Progress* progress;
  Split* splits;
  // Null without segments. For each pass, `slots` places list the slots that it has work for.
  Border* borders;
  u32* busy_slots;
  u64 slots;
  MergeSortStage stage;
  u64 pass;
};

// With segments, window w has slot 2w for a chunk of an earlier segment, and 2w + 1 for a segment's first.
template <class Tiling>
struct Chunk {
  static constexpr u64 kItems = Tiling::kItems;

  Span segment;
  u64 number;
  bool exists;

  __device__ Chunk(const MergeSortParams& params, u64 length, u64 slot) : segment{0, length}, number(slot), exists(true) {
    if (params.borders) {
      const u64 window = slot / 2;
      const Border& border = params.borders[window + slot % 2];
      segment = border.span;
      number = window - segment.start / kItems;
      exists = border.is_long && (slot % 2 == 1 ? number == 0 : number != 0);
    }
    exists = exists && first() < segment.end;
  }

  __device__ u64 first() const { return segment.start + number * kItems; }
  __device__ int count() const { return int(min(segment.end - first(), kItems)); }
  __device__ int passes() const { return (65 - __clzll((segment.end - segment.start - 1) / kItems)) / 2; }

  // The runs that a pass merges into this chunk and its neighbours.
  __device__ Group group(int pass) const {
    const i64 run = i64(kItems) << 2 * pass;
    const i64 diagonal = (number & ((u64(kWays) << 2 * pass) - 1)) * kItems;
    const u64 start = first() - diagonal;
    return {start, run, i64(min(segment.end - start, u64(kWays * run))), diagonal};
  }
};

// What a block merges into a chunk: a part of each run, and the slots that it goes to.
template <class T>
struct Parts {
  const T* sources[kWays];
  int starts[kWays];
  int counts[kWays];
  u64 first;
  int count;
  int passes_left;
};

// The chunk that a block is to merge: its number within its pass, and the chunks of the passes before.
struct Turn {
  int pass;
  u32 number;
  u32 earlier;
};

// A Bare sort takes no segments, and has only the stages kSort, kSplit and kMerge, so that it compiles sooner.
template <class Tiling, bool Bare, class Load, class Order, class Store>
class MergeSort {
  using T = typename Load::Item;
  static constexpr u64 kWindow = Tiling::kItems;
  // A window's block sorts the chunk of each of its slots, and then its short segments.
  static constexpr int kJobs = 3;
  static constexpr int kChunksAhead = 128;
  static_assert(Tiling::kWarps == 2 * kWays, "half the block searches for each end of a chunk");

 public:
  struct Storage {
    MergeTile<Tiling, T> tile;
    union {
      SegmentBounds<Tiling> bounds;
      SplitSearch<T> searches[2];
    };
    Parts<T> parts;
    Turn turn;
  };

  __device__ MergeSort(const MergeSortParams& params, Storage& shared)
      : params_(params), shared_(shared), length_(params.length.get()), windows_((length_ + kWindow - 1) / kWindow) {}

  __device__ __forceinline__ void run() const {
    const u64 thread = u64(blockIdx.x) * Tiling::kThreads + threadIdx.x;
    const bool is_first = params_.stage == (has_segments() ? MergeSortStage::kMark : MergeSortStage::kSort);
    if (is_first && thread == 0 && params_.passes > 0) *params_.progress = {};

    if (!Bare && params_.stage == MergeSortStage::kMark) {
      if (thread <= windows_) mark(thread);
    } else if (params_.stage == MergeSortStage::kSort) {
      sort_window();
    } else if (params_.stage == MergeSortStage::kSplit) {
      if (thread < busy(params_.pass)) split(busy_slot(params_.pass, thread));
    } else if (!Bare && params_.stage == MergeSortStage::kSplitInWarps) {
      if (2 * blockIdx.x < busy(params_.pass)) split_two();
    } else {
      merge_chunks();
    }
  }

 private:
  __device__ bool has_segments() const { return !Bare && params_.borders; }

  __device__ u32 busy(int pass) const {
    if (has_segments()) return params_.progress->busy[pass];
    return windows_ > u64(1) << 2 * pass ? windows_ : 0;
  }

  __device__ u64 busy_slot(int pass, u32 number) const {
    return has_segments() ? params_.busy_slots[pass * params_.slots + number] : number;
  }

  __device__ __forceinline__ void mark(u64 window) const {
    const Offsets& offsets = params_.offsets;
    const u64 segments = offsets.segments.get();
    const u64 item = window * kWindow;
    const u64 segment = offsets.segment_at(item, 0, segments, length_);
    const Span span = item >= length_ || segments == 0
                          ? Span{length_, length_}
                          : Span{min(offsets.at(segment, length_), item), max(offsets.at(segment + 1, length_), item + 1)};
    params_.borders[window] = {span, segment, span.end > span.start / kWindow * kWindow + Tiling::kCapacity};
  }

  // The segments that start in a window and are not long.
  __device__ __forceinline__ Span short_segments(u64 window) const {
    const u64 first = window * kWindow;
    const Span here = params_.borders[window].span;
    const Span next = params_.borders[window + 1].span;
    const u64 start = here.start < first ? here.end : first;
    const u64 end = next.start < first + kWindow && !params_.borders[window + 1].is_long ? next.end : next.start;
    return {start, min(max(end, start), start + Tiling::kCapacity)};
  }

  // A launch with a block for every job of every window gives each block just one.
  __device__ __forceinline__ void sort_window() const {
    u64 window = blockIdx.x;
    int job = 0;
    int last_job = has_segments() ? kJobs - 1 : 0;
    if (const u64 bound = params_.slots / 2; has_segments() && gridDim.x > bound) {
      for (; window >= bound; window -= bound) ++job;
      last_job = job;
    }
    if (window >= windows_) return;
    // The items come from memory while the block finds out which of them are its own.
    if (const u64 item = window * kWindow + threadIdx.x * Tiling::kPrefetchStep; has_segments() && item < length_) {
      Load(params_.operands).template prefetch<1>(item);
    }
    if (has_segments() && !(params_.borders[window].is_long | params_.borders[window + 1].is_long)) job = kJobs - 1;

#pragma unroll 1
    for (; job <= last_job; ++job) {
      Span items{};
      int passes = 0;
      u32 heads = 0;
      const u64 slot = has_segments() ? 2 * window + job : window;
      if (!Bare && job == kJobs - 1) {
        items = short_segments(window);
        if (items.start < items.end) heads = find_heads(window, items);
      } else if (const Chunk<Tiling> chunk(params_, length_, slot); chunk.exists) {
        items = {chunk.first(), chunk.first() + chunk.count()};
        passes = chunk.passes();
        if (const u32 pass = threadIdx.x; has_segments() && pass < passes) {
          params_.busy_slots[pass * params_.slots + atomicAdd(params_.progress->busy + pass, 1)] = slot;
        }
      }
      const bool has_heads = !Bare && job == kJobs - 1;
      if (items.start < items.end) sort_items(items.start, int(items.end - items.start), heads, has_heads, passes);
    }
  }

  // A bit for each of this thread's slots that starts a segment. The block reads all the window's offsets, unless
  // empty segments make them so many that searching is quicker.
  __device__ __forceinline__ u32 find_heads(u64 window, const Span& items) const {
    constexpr int kItems = Tiling::kThreadItems;
    constexpr int kAtOnce = 3;
    const Offsets& offsets = params_.offsets;
    const u64 low = params_.borders[window].segment;
    const u64 high = max(params_.borders[window + 1].segment, low);
    if (high - low > 8 * Tiling::kCapacity) {
      const u64 first = items.start + threadIdx.x * kItems;
      u32 heads = 0;
#pragma unroll 1
      for (u64 end = min(first + kItems, items.end); end > first;) {
        end = min(offsets.at(offsets.segment_at(end - 1, low, high + 1, length_), length_), end - 1);
        if (end >= first) heads |= 1u << (end - first);
      }
      return heads;
    }

    u32* heads = shared_.bounds.heads;
    heads[threadIdx.x] = 0;
    __syncthreads();
    const u32 segments = high - low;
#pragma unroll 1
    for (u32 first = threadIdx.x; first < segments; first += kAtOnce * Tiling::kThreads) {
      u64 slots[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        slots[i] = offsets.at(low + min(first + i * Tiling::kThreads + 1, segments), length_) - items.start;
      }
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        if (first + i * Tiling::kThreads < segments && slots[i] < Tiling::kCapacity) {
          atomicOr(heads + u32(slots[i]) / kItems, 1u << u32(slots[i]) % kItems);
        }
      }
    }
    __syncthreads();
    return heads[threadIdx.x];
  }

  __device__ __forceinline__ void sort_items(u64 first, int count, u32 heads, bool has_heads, int passes) const {
    shared_.tile.load(Load(params_.operands), first, count);
    Order{}.report(!sort_tile(shared_.tile, shared_.bounds, count, heads, has_heads, Order{}));
    write(first, count, passes);
  }

  __device__ T* buffer(int passes_left) const {
    return static_cast<T*>(passes_left % 2 ? params_.buffers[1] : params_.buffers[0]);
  }

  __device__ __forceinline__ void write(u64 first, int count, int passes_left) const {
    if (passes_left == 0) {
      shared_.tile.store(Store(params_.operands), first, count);
    } else {
      shared_.tile.store(PlainStore<T>(Operands{nullptr, nullptr, buffer(passes_left)}), first, count);
    }
    __syncthreads();
  }

  __device__ __forceinline__ void split(u64 slot) const {
    const int pass = params_.pass;
    const Chunk<Tiling> chunk(params_, length_, slot);
    const Group group = chunk.group(pass);
    params_.splits[slot] = find_split(buffer(chunk.passes() - pass) + group.first, group, Order{});
  }

  // Each half of the block finds the split at the start of its chunk, or at the end.
  __device__ __forceinline__ const Split& split_in_halves(int pass, u64 slot, bool at_end) const {
    const Chunk<Tiling> chunk(params_, length_, slot);
    Group group = chunk.group(pass);
    if (at_end) group.diagonal += chunk.count();
    SplitSearch<T>& search = shared_.searches[half()];
    search.find(buffer(chunk.passes() - pass) + group.first, group, Order{});
    return search.split;
  }

  static __device__ int half() { return warp_id() / kWays; }

  __device__ __forceinline__ void split_two() const {
    const int pass = params_.pass;
    const u64 slot = busy_slot(pass, min(2 * blockIdx.x + half(), busy(pass) - 1));
    const Split& split = split_in_halves(pass, slot, false);
    if (threadIdx.x % (kWays * kWarp) == 0) params_.splits[slot] = split;
  }

  // One thread does this for its block.
  __device__ __forceinline__ void plan(int pass, u64 slot, Parts<T>& parts) const {
    const Chunk<Tiling> chunk(params_, length_, slot);
    const Group group = chunk.group(pass);
    const int count = chunk.count();
    const bool is_last = group.diagonal + count == group.count;
    const u64 next = is_last ? slot : has_segments() ? (slot | 1) + 1 : slot + 1;
    const Split from = params_.splits ? params_.splits[slot] : shared_.searches[0].split;
    const Split to = params_.splits ? params_.splits[next] : shared_.searches[1].split;
    const T* in = buffer(chunk.passes() - pass) + group.first;
    i64 counts[kWays];
    i64 total = 0;
    bool is_consistent = true;
#pragma unroll
    for (int way = 0; way < kWays; ++way) {
      counts[way] = (is_last ? group.size(way) : to.taken[way]) - from.taken[way];
      is_consistent &= u64(counts[way]) <= u64(group.size(way) - from.taken[way]);
      total += counts[way];
    }
    is_consistent &= total == count;
    Order{}.report(!is_consistent);

    int start = 0;
#pragma unroll
    for (int way = 0; way < kWays; ++way) {
      // The second pair starts at a thread's first slot, so that no thread has a share of both.
      if (way == 2) start += (Tiling::kThreadItems - start % Tiling::kThreadItems) % Tiling::kThreadItems;
      const int size = is_consistent ? int(counts[way]) : way == 0 ? count : 0;
      parts.sources[way] = in + (is_consistent ? way * group.run + from.taken[way] : group.diagonal);
      parts.starts[way] = start;
      parts.counts[way] = size;
      start += size;
    }
    parts.first = chunk.first();
    parts.count = count;
    parts.passes_left = chunk.passes() - pass - 1;
  }

  // While one thread plans, the block's second half asks L2 for a later chunk's parts. It knows nothing of segments.
  __device__ __forceinline__ void prefetch_parts(int pass, u64 slot) const {
    if (half() == 0 || slot + 1 >= windows_) return;
    constexpr int kStep = 64 / sizeof(T);
    const int way = warp_id() % kWays;
    const Chunk<Tiling> chunk(params_, length_, slot);
    const Group group = chunk.group(pass);
    const i64 from = params_.splits[slot].taken[way];
    const i64 count = min(params_.splits[slot + 1].taken[way] - from, i64(kWindow));
    const PlainLoad<T> in(Operands{buffer(chunk.passes() - pass)});
#pragma unroll 1
    for (int i = lane_id() * kStep; i < count; i += kWarp * kStep) {
      in.template prefetch<1>(group.first + way * group.run + from + i);
    }
  }

  __device__ __forceinline__ void load_parts(const Parts<T>& parts) const {
    constexpr int kAtOnce = Tiling::kThreadItems / kWays + 1;
    T* slots = shared_.tile.slots;
    const int most = max(max(parts.counts[0], parts.counts[1]), max(parts.counts[2], parts.counts[3]));
#pragma unroll 1
    for (int first = threadIdx.x; first < most; first += kAtOnce * Tiling::kThreads) {
      T items[kWays][kAtOnce] = {};
#pragma unroll
      for (int way = 0; way < kWays; ++way) {
        const T* source = parts.sources[way] + first;
        __builtin_assume(__isGlobal(source));
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
          if (i * Tiling::kThreads < parts.counts[way] - first) items[way][i] = source[i * Tiling::kThreads];
        }
      }
#pragma unroll
      for (int way = 0; way < kWays; ++way) {
        T* place = slots + parts.starts[way] + first;
        const int left = parts.counts[way] - first;
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
          if (i * Tiling::kThreads < left) place[i * Tiling::kThreads] = items[way][i];
        }
      }
    }
    if (threadIdx.x < Tiling::kThreadItems) {
      const T real = buffer(parts.passes_left + 1)[parts.first];
      const int in_gap = parts.starts[1] + parts.counts[1] + threadIdx.x;
      if (in_gap < parts.starts[2]) slots[in_gap] = real;
      slots[parts.starts[3] + parts.counts[3] + threadIdx.x] = real;
    }
  }

  // One thread does this for its block. Chunks are claimed in order, pass after pass, so it only ever waits for chunks
  // that running blocks have.
  __device__ __forceinline__ void claim_chunk(Turn& turn) const {
    const u32 ticket = atomicAdd(&params_.progress->claimed, 1);
#pragma unroll 1
    while (ticket - turn.earlier >= busy(turn.pass) && turn.pass + 1 < params_.passes) turn.earlier += busy(turn.pass++);
    turn.number = ticket - turn.earlier;
    if (turn.number >= busy(turn.pass)) return;
    while (*static_cast<volatile u32*>(&params_.progress->merged) < turn.earlier) {}
    __threadfence();
  }

  __device__ __forceinline__ void merge_chunks() const {
    const bool all_passes = !Bare && params_.stage == MergeSortStage::kMergeAll;
    const bool has_one_chunk = !all_passes && !has_segments();
    Turn& turn = shared_.turn;
    if (busy(params_.pass) == 0) return;
    if (threadIdx.x == 0) turn = {int(params_.pass), blockIdx.x, 0};
#pragma unroll 1
    for (;;) {
      if (all_passes && threadIdx.x == 0) claim_chunk(turn);
      __syncthreads();
      if (turn.number >= busy(turn.pass)) return;
      if (all_passes) split_in_halves(turn.pass, busy_slot(turn.pass, turn.number), half() == 1);
      if (threadIdx.x == 0) plan(turn.pass, busy_slot(turn.pass, turn.number), shared_.parts);
      if (has_one_chunk) prefetch_parts(turn.pass, turn.number + kChunksAhead);
      merge_chunk();
      if (has_one_chunk) return;
      if (threadIdx.x != 0) continue;
      turn.number += gridDim.x;
      if (all_passes) {
        __threadfence();
        atomicAdd(&params_.progress->merged, 1);
      }
    }
  }

  __device__ __forceinline__ void merge_chunk() const {
    const Parts<T>& parts = shared_.parts;
    __syncthreads();
    load_parts(parts);

    const auto end = [&](int way) { return parts.starts[way] + parts.counts[way]; };
    const int pair = threadIdx.x * Tiling::kThreadItems < parts.starts[2] ? 0 : 2;
    RunPair runs{parts.starts[pair], end(pair), end(pair), end(pair + 1)};
    bool is_consistent = true;
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
      is_consistent &= shared_.tile.template merge<false>(runs, Order{});
      runs = {0, end(1), parts.starts[2], end(3)};
    }
    Order{}.report(!is_consistent);
    write(parts.first, parts.count, parts.passes_left);
  }

  const MergeSortParams& params_;
  Storage& shared_;
  const u64 length_;
  const u32 windows_;
};

}  // namespace upsweep
