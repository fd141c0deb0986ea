// Stable merge sort of a vector, or of each of its segments, by any order.
//
// The items are cut into windows of a tile's length. A block sorts together all the segments that start in its window
// and fit its tile. Any other segment is long: it is cut from its own start into chunks, at most one of which starts in
// each window. Blocks sort those too, and passes then merge four runs at a time, which takes half the trips through
// memory that two do. Before each pass, a thread for each chunk finds where its items come from.
#pragma once

#include "access/plain.cuh"
#include "block/merge_sort.cuh"
#include "device/offsets.cuh"

namespace upsweep {

constexpr int kWays = 4;

enum class MergeSortStage : u64 { kMark, kSort, kSplit, kMerge };

struct Span {
  u64 start;
  u64 end;
};

// How many items each of a group's runs gives to the chunks before one.
struct Split {
  i64 taken[kWays];
};

struct MergeSortParams {
  Operands operands;
  Length length;
  Offsets offsets;
  // A segment's items are in buffer 1 when an odd number of its passes remain.
  void* buffers[2];
  Split* splits;
  // Null without segments: a cleared bit for each item, the segment at each window's start, the slots that a pass has
  // work for, and for each pass a cleared count of those.
  u32* heads;
  Span* spans;
  u64* busy_slots;
  u32* busy_counts;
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

  static __device__ bool is_long(const Span& span) { return span.end > span.start / kItems * kItems + Tiling::kCapacity; }

  __device__ Chunk(const MergeSortParams& params, u64 length, u64 slot) : segment{0, length}, number(slot), exists(true) {
    if (params.spans) {
      const u64 window = slot / 2;
      segment = params.spans[window + slot % 2];
      number = window - segment.start / kItems;
      exists = is_long(segment) && (slot % 2 == 1 ? number == 0 : number != 0);
    }
    exists = exists && first() < segment.end;
  }

  __device__ u64 first() const { return segment.start + number * kItems; }
  __device__ int count() const { return int(min(segment.end - first(), kItems)); }
  __device__ int passes() const { return (65 - __clzll((segment.end - segment.start - 1) / kItems)) / 2; }
};

// The four runs that a pass merges into a chunk and its neighbours.
struct Group {
  u64 first;
  i64 run;
  i64 count;
  i64 diagonal;

  template <class Tiling>
  __device__ Group(const Chunk<Tiling>& chunk, int pass) {
    run = i64(Tiling::kItems) << 2 * pass;
    diagonal = (chunk.number & ((u64(kWays) << 2 * pass) - 1)) * Tiling::kItems;
    first = chunk.first() - diagonal;
    count = min(chunk.segment.end - first, u64(kWays * run));
  }

  __device__ i64 size(int way) const { return min(max(count - way * run, i64(0)), run); }
};

// Two runs as one sequence. Each look narrows its search by what the last one found.
template <class T, class Order>
class MergedRuns {
 public:
  __device__ MergedRuns(const T* first, const Group& group, int way, Order precedes)
      : a_{first + way * group.run}, b_{a_.items + group.run}, a_count_(group.size(way)), b_count_(group.size(way + 1)),
        precedes_(precedes) {}

  __device__ i64 size() const { return a_count_ + b_count_; }

  // How many of the items before `index` are the first run's.
  __device__ __forceinline__ i64 seek(i64 index) {
    const i64 low = max(taken_ + min(index - index_, i64(0)), max(index - b_count_, i64(0)));
    const i64 high = min(taken_ + max(index - index_, i64(0)), min(index, a_count_));
    index_ = index;
    return taken_ = merge_path_within(a_, b_, index, low, high, precedes_);
  }

  __device__ __forceinline__ T at(i64 index) {
    const i64 a = seek(index);
    const i64 b = index - a;
    if (a == a_count_ || b == b_count_) return a == a_count_ ? b_(b) : a_(a);
    const T left = a_(a);
    const T right = b_(b);
    return precedes_(right, left) ? right : left;
  }

 private:
  const Reader<T> a_;
  const Reader<T> b_;
  const i64 a_count_;
  const i64 b_count_;
  const Order precedes_;
  i64 index_ = 0;
  i64 taken_ = 0;
};

template <class Tiling, class Load, class Order, class Store>
class MergeSort {
  using T = typename Load::Item;
  static constexpr u64 kWindow = Tiling::kItems;

 public:
  struct Storage {
    MergeTile<Tiling, T> tile;
    SegmentBounds<Tiling> bounds;
  };

  __device__ MergeSort(const MergeSortParams& params, Storage& shared)
      : params_(params), shared_(shared), length_(params.length.get()) {}

  __device__ __forceinline__ void run() const {
    const u64 thread = u64(blockIdx.x) * Tiling::kThreads + threadIdx.x;
    const u64 windows = (length_ + kWindow - 1) / kWindow;
    if (params_.stage == MergeSortStage::kMark) {
      mark(thread, windows);
    } else if (params_.stage == MergeSortStage::kSort) {
      if (blockIdx.x < windows) sort_window();
    } else if (params_.stage == MergeSortStage::kSplit) {
      if (thread < (params_.spans ? 2 * windows : windows)) split(thread);
    } else {
      const u64 busy = params_.spans ? params_.busy_counts[params_.pass] : windows;
#pragma unroll 1
      for (u64 i = blockIdx.x; i < busy; i += gridDim.x) merge_chunk(params_.spans ? params_.busy_slots[i] : i);
    }
  }

 private:
  __device__ __forceinline__ void mark(u64 thread, u64 windows) const {
    const Offsets& offsets = params_.offsets;
    const u64 segments = offsets.segments.get();
    if (thread < segments) {
      const u64 start = offsets.at(thread, length_);
      if (start < offsets.at(thread + 1, length_)) atomicOr(params_.heads + start / 32, 1u << start % 32);
    }
    if (thread > windows) return;
    const u64 item = thread * kWindow;
    u64 low = 0;
    for (u64 high = segments; high - low > 1;) {
      const u64 middle = (low + high) / 2;
      if (offsets.at(middle, length_) <= item) {
        low = middle;
      } else {
        high = middle;
      }
    }
    params_.spans[thread] = item >= length_ || segments == 0
                                ? Span{length_, length_}
                                : Span{min(offsets.at(low, length_), item), max(offsets.at(low + 1, length_), item + 1)};
  }

  // The segments that start in this block's window and are not long.
  __device__ __forceinline__ Span short_segments() const {
    const u64 first = blockIdx.x * kWindow;
    const Span here = params_.spans[blockIdx.x];
    const Span next = params_.spans[blockIdx.x + 1];
    const u64 start = here.start < first ? here.end : first;
    const u64 end = next.start < first + kWindow && !Chunk<Tiling>::is_long(next) ? next.end : next.start;
    return {start, min(max(end, start), start + Tiling::kCapacity)};
  }

  __device__ __forceinline__ void sort_window() const {
#pragma unroll 1
    for (int job = 0; job < (params_.spans ? 3 : 1); ++job) {
      Span items{};
      int passes = 0;
      if (job == 2) {
        items = short_segments();
      } else if (const Chunk<Tiling> chunk(params_, length_, params_.spans ? 2 * u64(blockIdx.x) + job : blockIdx.x);
                 chunk.exists) {
        items = {chunk.first(), chunk.first() + chunk.count()};
        passes = chunk.passes();
      }
      if (items.start < items.end) sort_items(items.start, int(items.end - items.start), passes);
    }
  }

  __device__ __forceinline__ void sort_items(u64 first, int count, int passes) const {
    const Load load(params_.operands);
    u32 heads = 0;
    if (const int mine = threadIdx.x * Tiling::kThreadItems; params_.heads && mine < count) {
      const u32* words = params_.heads + (first + mine) / 32;
      heads = __funnelshift_r(words[0], words[1], u32(first + mine));
    }
    shared_.tile.fill([&](int slot) { return load.one(first + min(slot, count - 1)); });
    Order{}.report(!sort_tile(shared_.tile, shared_.bounds, count, heads, params_.heads != nullptr, Order{}));
    write(first, count, passes);
  }

  __device__ T* buffer(int passes_left) const { return static_cast<T*>(passes_left % 2 ? params_.buffers[1] : params_.buffers[0]); }

  __device__ __forceinline__ void write(u64 first, int count, int passes_left) const {
    if (passes_left == 0) {
      shared_.tile.drain(count, [&](int slot, const T& item) { Store(params_.operands).one(first + slot, item); });
    } else {
      shared_.tile.drain(count, [out = buffer(passes_left) + first](int slot, const T& item) { out[slot] = item; });
    }
    __syncthreads();
  }

  __device__ __forceinline__ void split(u64 slot) const {
    const int pass = params_.pass;
    const Chunk<Tiling> chunk(params_, length_, slot);
    if (!chunk.exists || chunk.passes() <= pass) return;
    if (params_.spans) params_.busy_slots[atomicAdd(params_.busy_counts + pass, 1)] = slot;

    const Group group(chunk, pass);
    const T* in = buffer(chunk.passes() - pass) + group.first;
    MergedRuns<T, Order> left(in, group, 0, Order{});
    MergedRuns<T, Order> right(in, group, 2, Order{});
    const i64 from_left = merge_path([&](i64 i) { return left.at(i); }, left.size(), [&](i64 i) { return right.at(i); },
                                     right.size(), group.diagonal, Order{});
    const i64 from_right = group.diagonal - from_left;
    const i64 a = left.seek(from_left);
    const i64 c = right.seek(from_right);
    params_.splits[slot] = {{a, from_left - a, c, from_right - c}};
  }

  __device__ __forceinline__ void merge_chunk(u64 slot) const {
    const int pass = params_.pass;
    const Chunk<Tiling> chunk(params_, length_, slot);
    if (chunk.passes() <= pass) return;
    const Group group(chunk, pass);
    const int count = chunk.count();
    const bool is_last = group.diagonal + count == group.count;
    const Split from = params_.splits[slot];
    const Split to = params_.splits[is_last ? slot : params_.spans ? (slot | 1) + 1 : slot + 1];

    // The runs' parts lie one behind another: part w ends at ends[w], and its item i is at sources[w] + i.
    const T* in = buffer(chunk.passes() - pass) + group.first;
    const T* sources[kWays];
    int ends[kWays];
    int total = 0;
    bool is_consistent = true;
#pragma unroll
    for (int way = 0; way < kWays; ++way) {
      const i64 end = is_last ? group.size(way) : to.taken[way];
      is_consistent &= u64(end - from.taken[way]) <= u64(count) && end <= group.size(way);
      sources[way] = in + way * group.run + from.taken[way] - total;
      ends[way] = total += int(end - from.taken[way]);
    }
    is_consistent &= total == count;
    if (!is_consistent) {
      sources[0] = in + group.diagonal;
#pragma unroll
      for (int way = 0; way < kWays; ++way) ends[way] = count;
    }

    // The second pair starts at a thread's first slot, so that no thread has a share of both.
    const int gap = (Tiling::kThreadItems - ends[1] % Tiling::kThreadItems) % Tiling::kThreadItems;
    const int second = ends[1] + gap;
    shared_.tile.fill([&](int place) {
      const int i = min(place < second ? place : place - gap, count - 1);
      return (i < ends[1] ? (i < ends[0] ? sources[0] : sources[1]) : (i < ends[2] ? sources[2] : sources[3]))[i];
    });
    RunPair runs = threadIdx.x * Tiling::kThreadItems < second ? RunPair{0, ends[0], ends[0], ends[1]}
                                                               : RunPair{second, ends[2] + gap, ends[2] + gap, count + gap};
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
      is_consistent &= shared_.tile.template merge<false>(runs, Order{});
      runs = {0, ends[1], second, count + gap};
    }
    Order{}.report(!is_consistent);
    write(chunk.first(), count, chunk.passes() - pass - 1);
  }

  const MergeSortParams& params_;
  Storage& shared_;
  const u64 length_;
};

}  // namespace upsweep
