// Reduces each segment over its own tree, with the work shared out by items and segments together.
//
// Segment s has the place offset(s) + 2s, and is cut from its start into pieces of 32 rows. A warp takes the pieces whose
// places fall in its window, so its work is less than a window and a piece, whatever the lengths are. Short segments
// share the warp, each with as many lanes as its items need. Any other piece takes the whole warp, and the last warp to
// finish one of 32 pieces combines them.
#pragma once

#include "access/plain.cuh"
#include "device/offsets.cuh"
#include "device/totals.cuh"
#include "warp/lanes.cuh"
#include "warp/reduce.cuh"
#include "warp/scan.cuh"

namespace upsweep {

struct SegmentedReduceParams {
  Operands operands;
  Length length;
  Offsets offsets;
  // For segments of several pieces. Each piece's worth of places has a slot for a counter, and then those of two totals.
  Workspace workspace;
  // The places that a warp takes: no more than a piece has items.
  u64 window;
};

// The places that a segment takes besides its items'. CudaSegmentedReduce counts them too.
constexpr u32 kWeight = 2;

// A longer segment is quicker with the whole warp, even where lanes could share it.
constexpr int kLongestShared = 208;

// A turn of short segments waits for its offsets and then for its items, so L2 is asked for both some turns before.
constexpr int kSegmentsAhead = 3 * kWarp;

// Called by a whole warp. The last segment whose place is at most `place`.
__device__ __forceinline__ u64 find_segment(const Offsets& offsets, u64 segments, u64 length, u64 place) {
  u64 low = 0;
  for (u64 high = segments; high - low > 1;) {
    const u64 stride = (high - low + kWarp - 1) / kWarp;
    const u64 probe = low + lane_id() * stride;
    const int passed = __popc(warp_ballot(probe < high && offsets.at(probe, length) + probe * kWeight <= place));
    low += max(passed - 1, 0) * stride;
    high = min(high, low + stride);
  }
  return low;
}

// A lane's share of some short segments: up to InLane consecutive items of one of them.
template <int InLane>
struct Share {
  // If no lane has more items, a turn skips the instructions of the others.
  static constexpr int kFew = 4;

  // Which of the segments, and where its items here start.
  int segment;
  u64 first;
  // The segment's items from there on, and its lanes before this one. A lane with no share has no items.
  int rest;
  int rank;
  // Of the whole warp: how many segments it takes, and whether any has several lanes.
  int taken;
  bool is_spread;

  // Called by a whole warp, whose first `count` lanes each hold a segment that a warp has room for. Takes those that fit.
  __device__ Share(u64 start, int size, int count)
      : segment(lane_id()), first(start), rest(lane_id() < count ? size : 0), rank(0), taken(count),
        is_spread(warp_any(rest > InLane)) {
    if (!is_spread) return;
    const int lanes = max(u32(rest + InLane - 1) / InLane, 1u);
    const int end = warp_inclusive_sum(lanes);
    taken = min(count, __popc(warp_ballot(end <= kWarp)));
    u32 leaders = end - lanes < kWarp ? 1u << (end - lanes) : 0;
#pragma unroll
    for (int distance = 1; distance < kWarp; distance *= 2) leaders |= shuffle_up(leaders, distance);
    leaders &= lanes_up_to();
    segment = __popc(leaders) - 1;
    rank = lane_id() - (kWarp - 1 - __clz(leaders));
    first = shuffle_from(start, segment) + rank * InLane;
    rest = shuffle_from(lane_id() < taken ? rest : 0, segment) - rank * InLane;
  }

  __device__ bool leads() const { return rank == 0 && segment < taken; }

  // Called by a whole warp. The lanes that lead get their segments' totals.
  template <class Load, class Op>
  __device__ __forceinline__ auto reduce(const Load& load, Op op) const {
    if constexpr (InLane > kFew) {
      if (warp_all(rest <= kFew)) {
        typename Load::Item few[1][kFew];
        load.template tile<false>(first, rest, few);
        lane_reduce<false>(few[0], rest, op);
        return few[0][0];
      }
    }
    typename Load::Item items[1][InLane] = {};
    // Loaded item by item, whole and aligned shares of this length would all meet in two of the cache's banks.
    if (InLane >= 16 && warp_all(rest <= 0 || (rest >= InLane && first % InLane == 0))) {
      if (rest > 0) load.template tile<true>(first, InLane, items);
    } else {
      load.template tile<false>(first, rest, items);
    }
    lane_reduce<false>(items[0], rest, op);
    auto total = items[0][0];
    if (is_spread) {
#pragma unroll Op::kUnroll
      for (int level = 0; level < 5; ++level) {
        const bool joins = (rank & ((2 << level) - 1)) == 0 && (InLane << level) < rest;
        if (!warp_any(joins)) break;
        const auto right = shuffle_down(total, 1 << level);
        if (joins) total = op(total, right);
      }
    }
    return total;
  }
};

struct Segment {
  u64 start;
  u64 size;
};

// As two calls of Offsets::at, but in their own width, and with both loads in flight. It also prefetches later turns'.
template <class Offset>
__device__ __forceinline__ Segment load_segment(const void* starts, u64 segment, bool has_later, u64 length) {
  const Offset* mine = static_cast<const Offset*>(starts) + segment;
  const Offset limit = min(length, u64(~Offset(0)));
  const Offset start = min(mine[0], limit);
  const Offset end = min(mine[1], limit);
  if (has_later) asm volatile("prefetch.global.L2 [%0];" ::"l"(mine + kSegmentsAhead));
  return {start, max(end, start) - start};
}

__device__ __forceinline__ Segment segment_of(const Offsets& offsets, u64 segment, bool has_later, u64 length) {
  if (offsets.is_narrow) return load_segment<u32>(offsets.starts, segment, has_later, length);
  if (offsets.starts) return load_segment<u64>(offsets.starts, segment, has_later, length);
  const u64 start = min(segment * offsets.step, length);
  return {start, min(offsets.step, length - start)};
}

// Reduces some rows, and leaves the total of the piece's row r in lane r.
template <bool Full, int Packs, int Count, class Load, class Op, class T>
__device__ __forceinline__ void reduce_batch(const Load& load, u64 first, int valid, int row, Op op, T& row_total) {
  const int offset = row * kWarp * Count + lane_id() * Count;
  T items[Packs][Count];
  load.template tile<Full>(first + offset, valid - offset, items);
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    if (!Full && p % 2 == 0 && (row + p) * kWarp * Count >= valid) break;
    const T total = shuffle_from(warp_reduce<Full>(items[p], valid - (row + p) * kWarp * Count, op), 0);
    if (lane_id() == row + p) row_total = total;
  }
}

// Called by a whole warp, for at most 32 rows. Lane 0 gets the total.
template <class Tiling, class Load, class Op>
__device__ __forceinline__ auto reduce_piece(const Load& load, u64 first, int valid, Op op) {
  constexpr int kCount = Tiling::kPackItems;
  typename Load::Item row_totals[1] = {};
  const int rows = (valid + Tiling::kRowItems - 1) / Tiling::kRowItems;
#pragma unroll 1
  for (int row = 0; row < rows; row += Tiling::kPacks) {
    if (Tiling::kPacks > 1 && first % kCount == 0 && (row + Tiling::kPacks) * Tiling::kRowItems <= valid) {
      reduce_batch<true, Tiling::kPacks, kCount>(load, first, valid, row, op, row_totals[0]);
    } else {
      reduce_batch<false, Tiling::kPacks, kCount>(load, first, valid, row, op, row_totals[0]);
    }
  }
  return warp_reduce<false>(row_totals, rows, op);
}

// Returns the earlier arrivals. Bad offsets can leave a group incomplete, so a count starts from the launch's epoch
// rather than from a zero that an earlier launch would have to restore. That launch's epoch may be the greater.
__device__ __forceinline__ u32 arrive(u64* counter, u64 epoch) {
  const u64 seen = *static_cast<volatile u64*>(counter);
  if (seen >> 32 != epoch) atomicCAS(counter, seen, epoch << 32);
  __threadfence();
  return u32(atomicAdd(counter, 1));
}

// Called by a whole warp. Returns whether lane 0's `total` has become the segment's. A group's total takes the slot of
// its first piece, and its counter is that of its second member's place, which no other group has.
template <class T, class Op>
__device__ __forceinline__ bool reduce_pieces(const Workspace& workspace, u64 first_slot, u32 piece, u32 pieces,
                                              T& total, Op op) {
  const auto counter = [&](u32 number) { return workspace.slots + (first_slot + number) * (1 + 2 * kWordsIn<T>); };
  const auto slot = [&](u32 number) -> volatile u64* { return counter(number) + 1 + (number == 0) * kWordsIn<T>; };
#pragma unroll 1
  for (int shift = 0; (pieces - 1) >> shift != 0; shift = min(shift + 5, 31)) {
    const u32 leader = (piece >> shift) / kWarp * kWarp << shift;
    const int members = min(((pieces - 1 - leader) >> shift) + 1, u32(kWarp));
    if (members > 1) {
      u32 earlier = 0;
      if (lane_id() == 0) {
#pragma unroll
        for (int w = 0; w < kWordsIn<T>; ++w) slot(piece)[w] = total.word[w];
        earlier = arrive(counter(leader + (1u << shift)), workspace.epoch);
      }
      if (shuffle_from(earlier, 0) != members - 1) return false;
      __threadfence();
      T totals[1];
#pragma unroll
      for (int w = 0; w < kWordsIn<T>; ++w) totals[0].word[w] = slot(leader + (min(lane_id(), members - 1) << shift))[w];
      total = warp_reduce<false>(totals, members, op);
    }
    piece = leader;
  }
  return true;
}

template <class Tiling, int InLane, class Load, class Init, class Op, class Store>
__device__ __forceinline__ void reduce_segments(const SegmentedReduceParams& params, Load load, Init inits, Op op,
                                                Store store) {
  using T = typename Load::Item;
  constexpr int kPiece = kWarp * Tiling::kRowItems;
  constexpr int kShort = kWarp * InLane < kLongestShared ? kWarp * InLane : kLongestShared;
  // Wider items keep memory busy without a prefetch.
  constexpr int kItemsAhead = kWordsIn<T> <= 2 ? kWarp * InLane : 0;
  const u64 length = params.length.get();
  const u64 segments = params.offsets.segments.get();
  // A shuffle shows the compiler that the lanes go through the loop together.
  const u64 window_first = (u64(blockIdx.x) * Tiling::kWarps + shuffle_from(warp_id(), 0)) * params.window;
  const u64 window_end = window_first + params.window;
  if (segments == 0 || window_first >= length + segments * kWeight) return;

  const u64 first_segment = find_segment(params.offsets, segments, length, window_first);
  const u64 items_end = min(window_end - first_segment * kWeight, length);
  // Each segment after the first has a place in the window.
  const int most = min(segments - first_segment, u64(u32(params.window) / kWeight + 2));
#pragma unroll 1
  for (int next = 0; next < most;) {
    const int mine = next + lane_id();
    const u64 number = first_segment + min(mine, most - 1);
    const auto [start, size] = segment_of(params.offsets, number, mine + kSegmentsAhead < most, length);
    const bool is_short = mine < most && start + number * kWeight - window_first < params.window && size <= kShort;
    const int shorts = __clz(__brev(warp_ballot(!is_short)));

    T total;
    u64 segment = first_segment + next;
    bool finishes = false;
    bool is_empty = false;
    if (shorts > 0) {
      const Share<InLane> share(start, int(size), shorts);
      if (kItemsAhead != 0 && share.rest > 0 && share.first + kItemsAhead < items_end) {
        load.template prefetch<1>(share.first + kItemsAhead);
      }
      total = share.reduce(load, op);
      segment += share.segment;
      finishes = share.leads();
      is_empty = share.rest == 0;
      next += share.taken;
    } else {
      // A window holds at most one piece of a segment.
      const u64 first = shuffle_from(start, 0);
      const u64 place = first + segment * kWeight;
      if (place >= window_end) return;
      const u64 its_size = shuffle_from(size, 0);
      const u32 piece = (max(window_first, place) - place + kPiece - 1) / kPiece;
      const u64 done = u64(piece) * kPiece;
      if (done < its_size && place + done < window_end) {
        total = reduce_piece<Tiling>(load, first + done, min(its_size - done, u64(kPiece)), op);
        const u32 pieces = (its_size + kPiece - 1) / kPiece;
        finishes = reduce_pieces(params.workspace, place / kPiece, piece, pieces, total, op) && lane_id() == 0;
      }
      ++next;
    }

    if (finishes) {
      const T init = inits.one(segment);
      store.one(segment, is_empty ? init : op(init, total));
    }
  }
}

}  // namespace upsweep
