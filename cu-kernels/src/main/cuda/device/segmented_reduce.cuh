// Reduces each segment over its own tree, with the work shared out by items and segments together.
//
// Segment s has the place offset(s) + s, and is cut from its start into pieces of a window's length. A warp takes the
// pieces whose places fall in its window, so it has less than two windows of work, whatever the lengths are. A short
// segment takes one lane, and any other piece the whole warp. The last warp to finish one of 32 pieces combines them.
#pragma once

#include "access/plain.cuh"
#include "device/offsets.cuh"
#include "device/totals.cuh"
#include "warp/lanes.cuh"
#include "warp/reduce.cuh"

namespace upsweep {

struct SegmentedReduceParams {
  Operands operands;
  Length length;
  Offsets offsets;
  // For segments of several pieces. Each window has a slot for a counter, and then those of two totals.
  Workspace workspace;
};

// Called by a whole warp. The last segment whose place is at most `place`.
__device__ __forceinline__ u64 find_segment(const Offsets& offsets, u64 segments, u64 length, u64 place) {
  u64 low = 0;
  for (u64 high = segments; high - low > 1;) {
    const u64 stride = (high - low + kWarp - 1) / kWarp;
    const u64 probe = low + lane_id() * stride;
    const int passed = __popc(warp_ballot(probe < high && offsets.at(probe, length) + probe <= place));
    low += max(passed - 1, 0) * stride;
    high = min(high, low + stride);
  }
  return low;
}

template <int Count, class Load, class Op>
__device__ __forceinline__ auto reduce_in_lane(const Load& load, u64 first, int valid, Op op) {
  typename Load::Item items[1][Count];
  load.template tile<false>(first, valid, items);
  lane_reduce<false>(items[0], valid, op);
  return items[0][0];
}

// Reduces some rows, and leaves the total of the piece's row r in lane r.
template <bool Full, int Packs, int Count, class Load, class Op, class T>
__device__ __forceinline__ void reduce_batch(const Load& load, u64 first, int valid, int row, Op op, T& row_total) {
  const int offset = row * kWarp * Count + lane_id() * Count;
  T items[Packs][Count];
  load.template tile<Full>(first + offset, valid - offset, items);
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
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
  if (Tiling::kPacks > 1 && rows == 1) {
    reduce_batch<false, 1, kCount>(load, first, valid, 0, op, row_totals[0]);
    return row_totals[0];
  }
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
// its first piece, and its counter is that of its second member's window, which no other group has.
template <class T, class Op>
__device__ __forceinline__ bool reduce_pieces(const Workspace& workspace, u64 first_window, u32 piece, u32 pieces,
                                              T& total, Op op) {
  const auto counter = [&](u32 number) { return workspace.slots + (first_window + number) * (1 + 2 * kWordsIn<T>); };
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
  constexpr int kWindow = kWarp * Tiling::kRowItems;
  const u64 length = params.length.get();
  const u64 segments = params.offsets.segments.get();
  const u64 window = u64(blockIdx.x) * Tiling::kWarps + warp_id();
  const u64 window_first = window * kWindow;
  if (segments == 0 || window_first >= length + segments) return;

#pragma unroll 1
  for (u64 segment = find_segment(params.offsets, segments, length, window_first) + lane_id();; segment += kWarp) {
    const u64 start = params.offsets.at(min(segment, segments), length);
    const u64 size = max(params.offsets.at(min(segment + 1, segments), length), start) - start;
    const u64 place = start + segment;
    const bool is_reached = segment < segments && place < window_first + kWindow;
    const u32 piece = is_reached ? u32(window - place / kWindow) : 0;
    bool finishes = is_reached && (piece == 0 || u64(piece) * kWindow < size);

    T total = reduce_in_lane<InLane>(load, start, finishes && size <= InLane ? int(size) : 0, op);
#pragma unroll 1
    for (u32 waiting = warp_ballot(finishes && size > InLane); waiting != 0; waiting &= waiting - 1) {
      const int owner = __ffs(waiting) - 1;
      const u32 its_piece = shuffle_from(piece, owner);
      const u64 its_size = shuffle_from(size, owner);
      const u64 done = u64(its_piece) * kWindow;
      T its_total = reduce_piece<Tiling>(load, shuffle_from(start, owner) + done, min(its_size - done, u64(kWindow)), op);
      const bool is_whole =
          reduce_pieces(params.workspace, window - its_piece, its_piece, (its_size + kWindow - 1) / kWindow, its_total, op);
      its_total = shuffle_from(its_total, 0);
      if (lane_id() == owner) {
        total = its_total;
        finishes = is_whole;
      }
    }

    if (finishes) {
      const T init = inits.one(segment);
      store.one(segment, size == 0 ? init : op(init, total));
    }
    if (!warp_all(is_reached)) return;
  }
}

}  // namespace upsweep
