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

// Takes items from the runs in strides that halve. Of the runs' next strides, the one that ends first is certain to be
// taken whole while four strides remain. The long strides end at the same places for all threads, so they hit in L2.
template <class T, class Order>
__device__ __forceinline__ Split find_split(const T* runs, const Group& group, Order precedes) {
  Split split{};
  i64 remaining = group.diagonal;
#pragma unroll 1
  for (i64 stride = i64(1) << (63 - __clzll(remaining / kWays | 1)); stride > 0; stride /= 2) {
    T ends[kWays];
    bool fits[kWays];
    const auto end_of = [&](int way) {
      fits[way] = split.taken[way] + stride <= group.size(way);
      return fits[way] ? way * group.run + split.taken[way] + stride - 1 : 0;
    };
#pragma unroll
    for (int way = 0; way < kWays; ++way) ends[way] = runs[end_of(way)];
#pragma unroll 1
    for (; remaining > kWays * (stride - 1); remaining -= stride) {
      int first = 0;
      T least = ends[0];
      bool is_found = fits[0];
#pragma unroll
      for (int way = 1; way < kWays; ++way) {
        if (fits[way] & (!is_found | precedes(ends[way], least))) {
          first = way;
          least = ends[way];
          is_found = true;
        }
      }
      i64 place = 0;
#pragma unroll
      for (int way = 0; way < kWays; ++way) {
        if (way != first) continue;
        split.taken[way] += stride;
        place = end_of(way);
      }
      const T next = runs[place];
#pragma unroll
      for (int way = 0; way < kWays; ++way) ends[way] = way == first ? next : ends[way];
    }
  }
  return split;
}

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

template <class Tiling, class Load, class Order, class Store>
class MergeSort {
  using T = typename Load::Item;
  static constexpr u64 kWindow = Tiling::kItems;

 public:
  struct Storage {
    MergeTile<Tiling, T> tile;
    SegmentBounds<Tiling> bounds;
    Parts<T> parts;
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

  __device__ T* buffer(int passes_left) const {
    return static_cast<T*>(passes_left % 2 ? params_.buffers[1] : params_.buffers[0]);
  }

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
    params_.splits[slot] = find_split(buffer(chunk.passes() - pass) + group.first, group, Order{});
  }

  // One thread does this for its block. It leaves no items if the chunk's segment is finished.
  __device__ __forceinline__ void plan(u64 slot, Parts<T>& parts) const {
    const int pass = params_.pass;
    const Chunk<Tiling> chunk(params_, length_, slot);
    parts.count = 0;
    if (chunk.passes() <= pass) return;
    const Group group(chunk, pass);
    const int count = chunk.count();
    const bool is_last = group.diagonal + count == group.count;
    const Split from = params_.splits[slot];
    const Split to = params_.splits[is_last ? slot : params_.spans ? (slot | 1) + 1 : slot + 1];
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

  __device__ __forceinline__ void load_parts(const Parts<T>& parts) const {
    constexpr int kAtOnce = Tiling::kThreadItems / kWays + 1;
    T* slots = shared_.tile.slots;
    const int most = max(max(parts.counts[0], parts.counts[1]), max(parts.counts[2], parts.counts[3]));
#pragma unroll 1
    for (int first = threadIdx.x; first < most; first += kAtOnce * Tiling::kThreads) {
      T items[kWays][kAtOnce];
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

  __device__ __forceinline__ void merge_chunk(u64 slot) const {
    const Parts<T>& parts = shared_.parts;
    if (threadIdx.x == 0) plan(slot, shared_.parts);
    __syncthreads();
    if (parts.count == 0) return;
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
};

}  // namespace upsweep
