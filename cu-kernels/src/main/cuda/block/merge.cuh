// Stable merges within a block. Each thread finds where its share of the output starts by a search across the merge
// path (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path", 2012), and merges from there in registers.
//
// Slots that hold no item of the tile hold copies of real ones, so a comparison needs no guard. Whatever the order
// answers, every index stays in range.
#pragma once

#include "thread/cursor.cuh"
#include "warp/lanes.cuh"

namespace upsweep {

// An odd number of items keeps the threads' shares in different banks.
template <int Threads, int Items, bool OneLoad = true>
struct MergeTiling {
  static constexpr bool kOneLoad = OneLoad;
  static constexpr int kThreads = Threads;
  static constexpr int kWarps = Threads / kWarp;
  static constexpr int kThreadItems = Items;
  static constexpr int kCapacity = Threads * Items;
  // A tile leaves room for padding between runs, or for the end of a segment.
  static constexpr int kItems = (Threads - kWarps) * Items;
  // The items between the places that a block's threads prefetch.
  static constexpr int kPrefetchStep = Items < 16 ? 8 : 16;
};

// How many of the first `diagonal` merged items are a's.
template <class Index, class A, class B, class Order>
__device__ __forceinline__ Index merge_path(A a, Index a_count, B b, Index b_count, Index diagonal, Order precedes) {
  Index low = max(diagonal - b_count, Index(0));
#pragma unroll 1
  for (Index high = min(diagonal, a_count); low < high;) {
    const Index middle = (low + high) >> 1;
    if (precedes(b(diagonal - 1 - middle), a(middle))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// Called by a whole warp. The first index from `low` that fails a test, or `high`, by `width` lanes that probe evenly:
// more loads, but fewer waits for them. All the warp's searches vote together, which keeps their loads in step.
template <class Test>
__device__ __forceinline__ i64 first_failing_in_warp(i64 low, i64 high, int width, Test passes) {
#pragma unroll 1
  while (warp_any(low < high)) {
    const bool is_open = low < high;
    const auto probe = [low, range = high - low, width](int lane) { return low + ((2 * lane + 1) * range >> __ffs(width)); };
    const int passed = __popc(warp_ballot(is_open && passes(probe(lane_id(width)))) & member_mask(width));
    if (is_open && passed < width) high = probe(passed);
    if (passed > 0) low = probe(passed - 1) + 1;
  }
  return low;
}

// The merge path by such lanes. Searches on diagonals that are multiples of a `Step` can share most of their probes, and
// find them in the cache, if they first keep to multiples of it.
template <int Step = 0, class A, class B, class Order>
__device__ __forceinline__ i64 merge_path_in_warp(A a, i64 a_count, B b, i64 b_count, i64 diagonal, int width,
                                                  Order precedes) {
  const auto takes_a = [&](i64 i) { return !precedes(b(diagonal - 1 - i), a(i)); };
  i64 low = max(diagonal - b_count, i64(0));
  i64 high = min(diagonal, a_count);
  if constexpr (Step != 0) {
    if (width == 1) {
      const i64 steps = first_failing_in_warp(low / Step, high / Step, 1, [&](i64 k) { return takes_a(k * Step + Step - 1); });
      low = max(low, steps * Step);
      high = min(high, steps * Step + Step - 1);
    }
  }
  return first_failing_in_warp(low, high, width, takes_a);
}

template <class T>
struct Reader {
  const T* items;

  template <class Index>
  __device__ T operator()(Index index) const { return items[index]; }
};

// Two sorted runs of a tile, whose merge replaces the slots from `a` on.
struct RunPair {
  int a;
  int a_end;
  int b;
  int b_end;
};

// Lives in shared memory. Every thread of the block calls each method.
template <class Tiling, class T>
struct MergeTile {
  static constexpr int kItems = Tiling::kThreadItems;

  T slots[Tiling::kCapacity + kItems];
  u16 starts[Tiling::kThreads];

  // Fills the slots from a run of a, and then one of b. Most warps have only one of them to read.
  template <class A, class B>
  __device__ __forceinline__ void load_both(const A& a, u64 a_first, int a_count, const B& b, u64 b_first, int count) {
    const int part = warp_id() * kWarp * kItems;
    const int mine = part + lane_id();
    T items[kItems][1];
    if (part + kWarp * kItems <= a_count) {
      a.template tile<true>(a_first + mine, kWarp * kItems, items);
    } else if (part >= a_count && part + kWarp * kItems <= count) {
      b.template tile<true>(b_first + (mine - a_count), kWarp * kItems, items);
    } else {
#pragma unroll
      for (int i = 0; i < kItems; ++i) {
        const int slot = min(mine + i * kWarp, count - 1);
        items[i][0] = slot < a_count ? a.one(a_first + slot) : b.one(b_first - a_count + slot);
      }
    }
#pragma unroll
    for (int i = 0; i < kItems; ++i) slots[mine + i * kWarp] = items[i][0];
    if (threadIdx.x < kItems) slots[Tiling::kCapacity + threadIdx.x] = items[0][0];
  }

  // The same from consecutive items, whose addresses cost nothing to work out.
  template <class Load>
  __device__ __forceinline__ void load(const Load& source, u64 first, int count) {
    const int mine = warp_id() * kWarp * kItems + lane_id();
    const T real = source.one(first);
    T items[kItems][1];
    source.template tile<false>(first + mine, count - mine, items);
#pragma unroll
    for (int i = 0; i < kItems; ++i) slots[mine + i * kWarp] = i * kWarp < count - mine ? items[i][0] : real;
    if (threadIdx.x < kItems) slots[Tiling::kCapacity + threadIdx.x] = real;
  }

  // Returns where it stops in a.
  template <bool Straddles, class Order>
  __device__ __forceinline__ int merge_from(int a_first, int b_first, const RunPair& runs, T (&items)[kItems],
                                            Order precedes) const {
    const Cursor<T> a_start(slots + runs.a), a_end(slots + runs.a_end), b_end(slots + runs.b_end);
    Cursor<T> a(slots + a_first), b(slots + b_first);
    T left = slots[a_first];
    T right = slots[b_first];
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const bool takes_b = !(a < a_end) | (!(Straddles && a < a_start) & (b < b_end) & precedes(right, left));
      items[i] = takes_b ? right : left;
      a.advance_if(!takes_b, left);
      b.advance_if(takes_b, right);
    }
    return a - Cursor<T>(slots);
  }

  // The same with one load a step, from either run. It has fewer bank conflicts than two, but selects each word twice
  // more, so it pays only for items of one word.
  template <bool Straddles, class Order>
  __device__ __forceinline__ int merge_words_from(int a_first, int b_first, const RunPair& runs, T (&items)[kItems],
                                                  Order precedes) const {
    constexpr int kBytes = sizeof(T);
    int a = a_first * kBytes;
    int b = b_first * kBytes;
    T left = slots[a_first];
    T right = slots[b_first];
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const bool has_b = !(Straddles && a < runs.a * kBytes) & (b < runs.b_end * kBytes);
      const bool takes_b = !(a < runs.a_end * kBytes) | (has_b & precedes(right, left));
      items[i] = takes_b ? right : left;
      if (takes_b) {
        b += kBytes;
      } else {
        a += kBytes;
      }
      const T next = *reinterpret_cast<const T*>(reinterpret_cast<const u8*>(slots) + (takes_b ? b : a));
      left = takes_b ? left : next;
      right = takes_b ? next : right;
    }
    return u32(a) / kBytes;
  }

  // Merges the pair that this thread's slots overlap, if any. If the pair `Straddles`, it may start among a thread's
  // slots. Those outside it stay as they are, if the runs are neighbours. Returns false if this thread's share does not
  // end where the next one's starts.
  template <bool Straddles, class Order>
  __device__ __forceinline__ bool merge(const RunPair& runs, Order precedes) {
    const int first = threadIdx.x * kItems;
    const int a_count = runs.a_end - runs.a;
    const int b_count = runs.b_end - runs.b;
    const int diagonal = first - runs.a;
    const bool works = a_count > 0 && b_count > 0 && diagonal > -kItems && diagonal < a_count + b_count;
    T items[kItems];
    int a = first;
    __syncthreads();
    if (works) {
      int b = runs.b;
      if (diagonal > 0) {
        const int taken = merge_path(Reader<T>{slots + runs.a}, a_count, Reader<T>{slots + b}, b_count, diagonal, precedes);
        a = runs.a + taken;
        b += diagonal - taken;
      }
      starts[threadIdx.x] = a;
      if constexpr (kWordsIn<T> == 1 && Tiling::kOneLoad) {
        a = merge_words_from<Straddles>(a, b, runs, items, precedes);
      } else {
        a = merge_from<Straddles>(a, b, runs, items, precedes);
      }
    }
    __syncthreads();
    if (!works) return true;
#pragma unroll
    for (int i = 0; i < kItems; ++i) slots[first + i] = items[i];
    return diagonal + kItems >= a_count + b_count || starts[threadIdx.x + 1] == a;
  }

  // Copies the first slots to consecutive items.
  template <class Store>
  __device__ __forceinline__ void store(const Store& out, u64 first, int count) const {
    const int mine = warp_id() * kWarp * kItems + lane_id();
    T items[kItems][1];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kItems; ++i) items[i][0] = slots[mine + i * kWarp];
    out.template tile<false>(first + mine, count - mine, items);
  }
};

}  // namespace upsweep
