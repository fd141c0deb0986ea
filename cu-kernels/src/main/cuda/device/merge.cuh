// Merges two sorted inputs, or combines them as sets. One launch finds where each tile starts in both, and a second
// does the tiles. In a short merge the tiles find their own.
//
// Set operations pair equal items off one by one, so their cuts move to where no pair is split (Baxter's balanced
// path, 2013). Their tiles then look back for how many items were kept before them.
#pragma once

#include "access/plain.cuh"
#include "block/compact.cuh"
#include "block/merge.cuh"
#include "device/look_back.cuh"
#include "thread/operators.cuh"

namespace upsweep {

template <class Index>
struct Cut {
  Index a;
  Index b;
};

struct MergeParams {
  Operands operands;
  Length a;
  Length b;
  Workspace workspace;
  // Where each tile but the first starts, or null if the tiles find that.
  Cut<i64>* cuts;
  u64 capacity;
  // These get the result's length, unless they are null. The second is host memory.
  u64* selected;
  u64* mirror;
  // Bits that keep a's lone items, b's, and pairs.
  u64 keeps;
  // In the launch that cuts, the lanes that share a search; otherwise 0.
  u64 cut_lanes;
};

// How many of 0, 1, ... below `limit` pass a test that the first few do. It is quick when they are few.
template <class Index, class Test>
__device__ __forceinline__ Index count_passing(Index limit, Test passes) {
  Index low = 0;
#pragma unroll 1
  for (Index high = limit; low < high;) {
    const Index probe = min(2 * low, (low + high) >> 1);
    if (passes(probe)) {
      low = probe + 1;
    } else {
      high = probe;
    }
  }
  return low;
}

// The cut where the merge path has taken `i` of a's items. For sets it is one item later if that would split a pair.
template <bool Sets, class Index, class A, class B, class Order>
__device__ __forceinline__ Cut<Index> balance_cut(A a, B b, Index b_count, Index diagonal, Index i, Order precedes) {
  const Index j = diagonal - i;
  if (!Sets || j == b_count) return {i, j};

  // The merge has taken a's share of these equal items first. Sets take them in pairs, while both sides have them.
  const auto next = b(j);
  const Index from_a = count_passing(i, [&](Index k) { return !precedes(a(i - 1 - k), next); });
  if (from_a == 0) return {i, j};
  const Index from_b = count_passing(j, [&](Index k) { return !precedes(b(j - 1 - k), next); });
  const Index half = (from_a + from_b + 1) / 2;
  if (from_a < half) return {i, j};
  const Index moved = count_passing(min(half - from_b, b_count - j), [&](Index k) { return !precedes(next, b(j + k)); });
  return {from_b + moved == half ? i - from_a + half : i - moved, j + moved};
}

// In PTX, or the compiler would keep every step's conditions until the end, and run out of predicate registers.
__device__ __forceinline__ void set_bits_if(bool condition, u32& word, u32 bits) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p or.b32 %0, %0, %2; }"
               : "+r"(word)
               : "r"(u32(condition)), "r"(bits));
}

// Leaves in `items` what this thread's share of a tile comes to. Returns a bit for each that is kept.
template <class T, int Count, class Order>
__device__ __forceinline__ u32 combine_sets(const T* slots, int a_count, int count, u32 keeps, T (&items)[Count],
                                            Order precedes) {
  const int first = threadIdx.x * Count;
  if (first >= count) return 0;
  const Reader<T> as{slots}, bs{slots + a_count};
  const int taken = merge_path(as, a_count, bs, count - a_count, first, precedes);
  const Cut<int> cut = balance_cut<true>(as, bs, count - a_count, first, taken, precedes);
  const Cursor<T> a_end(slots + a_count), b_end(slots + count), start(slots);
  const int limit = a_count + min(first + Count, count);
  Cursor<T> a(slots + cut.a), b(slots + a_count + cut.b);
  T left = slots[cut.a];
  T right = slots[a_count + cut.b];
  u32 took_a = 0;
  u32 took_b = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const bool is_live = a.with(b) < start.with(Cursor<T>(slots + limit));
    const bool takes_a = (a < a_end) & !((b < b_end) & precedes(right, left));
    const bool takes_b = (b < b_end) & !(takes_a & precedes(left, right));
    items[i] = takes_a ? left : right;
    set_bits_if(is_live & takes_a, took_a, 1u << i);
    set_bits_if(is_live & takes_b, took_b, 1u << i);
    a.advance_if(takes_a, left);
    b.advance_if(takes_b, right);
  }
  return (keeps & 1 ? took_a & ~took_b : 0) | (keeps & 2 ? took_b & ~took_a : 0) | (keeps & 4 ? took_a & took_b : 0);
}

// Packs the items that the threads keep into the first slots, and copies them out behind those of earlier tiles.
template <class Tiling, class T, class Store>
__device__ __forceinline__ u64 store_kept(const MergeParams& params, u32 tile, u32 tiles, T* slots,
                                          const T (&items)[Tiling::kThreadItems], u32 kept, const Store& store) {
  __shared__ u64 earlier;
  const int inclusive = warp_inclusive_sum(__popc(kept));
  const Shares shares = sum_over_warps<Tiling>(inclusive);
  Cursor<T> next(slots + shares.before + inclusive - __popc(kept));
#pragma unroll
  for (int i = 0; i < Tiling::kThreadItems; ++i) next.append_if(kept & 1u << i, items[i]);
  if (warp_id() == 0) {
    const u64 before = look_back(params.workspace, tile, tiles, u64(shares.all), true, u64(0), true, Sum{}).before;
    if (lane_id() == 0) earlier = before;
  }
  __syncthreads();
  copy_run<Tiling::kThreads>(slots, shares.all, earlier, params.capacity, store);
  return earlier + shares.all;
}

// Asks L2 for the items between two cuts.
template <class Tiling, class A, class B>
__device__ __forceinline__ void prefetch_tile(const Cut<i64>* cuts, const A& a, const B& b) {
  const i64 in_a = cuts[0].a + threadIdx.x * Tiling::kPrefetchStep;
  const i64 in_b = cuts[0].b + threadIdx.x * Tiling::kPrefetchStep;
  if (in_a < cuts[1].a) a.template prefetch<1>(in_a);
  if (in_b < cuts[1].b) b.template prefetch<1>(in_b);
}

template <class Tiling, bool Sets, int Ahead, class A, class B, class Order, class Store>
__device__ __forceinline__ void merge_tiles(const MergeParams& params, A a, B b, Order precedes, Store store) {
  using T = typename A::Item;
  __shared__ MergeTile<Tiling, T> shared;
  const i64 a_length = params.a.get();
  const i64 b_length = params.b.get();
  // Only sets need room for cuts to move.
  constexpr int kSize = Sets ? Tiling::kItems : Tiling::kCapacity;
  const u32 tiles = max(u32((a_length + b_length + kSize - 1) / u64(kSize)), 1u);
  const auto find_cut = [&](i64 tile, int lanes) {
    const auto as = [&](i64 i) { return a.one(i); };
    const auto bs = [&](i64 i) { return b.one(i); };
    const i64 diagonal = min(tile * kSize, a_length + b_length);
    const i64 taken = merge_path_in_warp<kSize>(as, a_length, bs, b_length, diagonal, lanes, precedes);
    return balance_cut<Sets>(as, bs, b_length, diagonal, taken, precedes);
  };
  if (const int lanes = params.cut_lanes; lanes != 0) {
    const i64 tile = ((i64(blockIdx.x) * Tiling::kThreads + threadIdx.x) >> (__ffs(lanes) - 1)) + 1;
    const Cut<i64> cut = find_cut(tile, lanes);
    if (tile < tiles && lane_id(lanes) == 0) params.cuts[tile] = cut;
    return;
  }
  if (blockIdx.x >= tiles) return;

  if (Ahead != 0 && params.cuts && blockIdx.x + Ahead + 1 < tiles) {
    prefetch_tile<Tiling>(params.cuts + blockIdx.x + Ahead, a, b);
  }
  const u32 tile = Sets ? claim_tile(params.workspace.counters, tiles) : blockIdx.x;
  Cut<i64> from, to;
  if (Sets || params.cuts) {
    from = tile == 0 ? Cut<i64>{} : params.cuts[tile];
    to = tile == tiles - 1 ? Cut<i64>{a_length, b_length} : params.cuts[tile + 1];
  } else {
    __shared__ Cut<i64> ends[2];
    if (warp_id() < 2) {
      const Cut<i64> cut = find_cut(tile + warp_id(), kWarp);
      if (lane_id() == 0) ends[warp_id()] = cut;
    }
    __syncthreads();
    from = ends[0];
    to = ends[1];
  }
  const int count = int(to.a + to.b - from.a - from.b);
  // Only unsorted inputs need the clamp.
  const int a_count = int(min(max(to.a - from.a, i64(0)), i64(count)));
  if (count > 0) shared.load_both(a, from.a, a_count, b, from.b, count);

  u64 end;
  if constexpr (Sets) {
    __syncthreads();
    T items[Tiling::kThreadItems];
    const u32 kept = combine_sets(shared.slots, a_count, count, params.keeps, items, precedes);
    end = store_kept<Tiling>(params, tile, tiles, shared.slots, items, kept, store);
  } else {
    const u64 first = from.a + from.b;
    shared.template merge<false>({0, a_count, a_count, count}, precedes);
    shared.store(store, first, int(min(u64(count), params.capacity - min(first, params.capacity))));
    end = first + count;
  }
  if (tile == tiles - 1 && threadIdx.x == 0) {
    if (params.selected) *params.selected = min(end, params.capacity);
    if (params.mirror) *params.mirror = min(end, params.capacity);
  }
}

}  // namespace upsweep
