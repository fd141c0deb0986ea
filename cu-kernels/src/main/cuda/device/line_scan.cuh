// One level of the scans of many lines: those along the middle axis of an array of planes, rows and columns.
//
// A thread takes a strand: one column of an aligned group of rows. The contract's tree splits only at powers of two, so
// the prefixes at the groups' starts are a scan of the strands' totals, which is the level above. One launch stores
// those totals, and a later one turns the items into prefixes. No thread needs another's results.
#pragma once

#include "access/plain.cuh"
#include "warp/reduce.cuh"
#include "warp/scan.cuh"

namespace upsweep {

struct LineScanParams {
  Operands operands;
  u64 strands;
  u64 rows;
  u64 columns;
  // Those of the level above, whose row g is for group g. With none, a line's prefixes start from item 0 of `above`.
  u64 rows_above;
  // If not 0, a warp takes only so many strands, which are whole groups, and moves their items in the order of memory.
  u64 staged_strands;
  u64 stores_totals;
  u64 has_init;
  u64 is_exclusive;
};

// Brent and Kung's sweeps over the first `valid` items. The last prefix of a whole strand is the level above's to give.
template <class T, int Rows, class Op>
__device__ __forceinline__ void scan_strand(T (&items)[Rows], int valid, const T& before, bool has_before, Op op) {
#pragma unroll
  for (int span = 1; span < Rows; span *= 2) {
#pragma unroll
    for (int i = 2 * span - 1; i < Rows - 1; i += 2 * span) {
      if (i < valid) items[i] = op(items[i - span], items[i]);
    }
  }
#pragma unroll
  for (int span = Rows / 2; span >= 1; span /= 2) {
    if (span <= valid && has_before) items[span - 1] = op(before, items[span - 1]);
#pragma unroll
    for (int i = 3 * span - 1; i < Rows; i += 2 * span) {
      if (i < valid) items[i] = op(items[i - span], items[i]);
    }
  }
}

// The items at `first`, `first + step` and so on.
template <class Index>
struct Stride {
  Index first;
  Index step;
  int count;

  __device__ Index operator[](int i) const { return first + i * step; }
};

// A warp's shared memory, through which its lanes trade items. The padding spreads neighbouring strands over the banks.
template <class T, int Rows>
struct Exchange {
  static constexpr u32 kRun = kWarp / kWordsIn<T> > Rows ? kWarp / kWordsIn<T> : Rows;
  T slots[kWarp * Rows + kWarp * Rows / kRun];

  // Called by a whole warp.
  __device__ __forceinline__ void trade(T (&items)[Rows], const Stride<u32>& held, const Stride<u32>& wanted) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      if (i < held.count) slots[held[i] + held[i] / kRun] = items[i];
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      if (i < wanted.count) items[i] = slots[wanted[i] + wanted[i] / kRun];
    }
    __syncwarp();
  }
};

template <int Threads, int Rows, class Load, class Above, class Op, class Store>
__device__ __forceinline__ void scan_lines(const LineScanParams& params, Load load, Above above, Op op, Store store) {
  using T = typename Load::Item;
  __shared__ Exchange<T, Rows> exchanges[Threads / kWarp];
  const bool is_staged = params.staged_strands != 0;
  const u32 warp_strands = is_staged ? params.staged_strands : kWarp;
  const u64 warp_first = (u64(blockIdx.x) * (Threads / kWarp) + warp_id()) * warp_strands;
  if (warp_first >= params.strands) return;
  const int lanes = min(params.strands - warp_first, u64(warp_strands));

  // Find the strand. An exclusive scan combines no line's last item.
  const u64 groups = (params.rows + Rows - 1) / Rows;
  const u64 band = (warp_first + lane_id()) / params.columns;
  const u64 column = warp_first + lane_id() - band * params.columns;
  const u64 plane = band / groups;
  const u64 group = band - plane * groups;
  const int rest = lane_id() < lanes ? min(params.rows - group * Rows, u64(Rows + 1)) : 0;
  const int combined = rest - int(params.is_exclusive);
  const Stride<u64> strand{(plane * params.rows + group * Rows) * params.columns + column, params.columns, min(rest, Rows)};
  const u64 place_above = params.rows_above ? (plane * params.rows_above + group) * params.columns + column : 0;

  Stride<u64> moved = strand;
  Stride<u32> by_strand{}, in_order{u32(lane_id()), kWarp, 0};
  if (is_staged) {
    const u64 origin = shuffle_from(strand.first, 0);
    by_strand = {u32(strand.first - origin), u32(strand.step), strand.count};
    const u32 span = shuffle_from(by_strand[strand.count - 1] + 1, lanes - 1);
    in_order.count = (span + kWarp - 1 - lane_id()) / kWarp;
    moved = {origin + lane_id(), kWarp, in_order.count};
  }

  T items[Rows];
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    T item[1][1];
    load.template tile<false>(moved[i], moved.count - i, item);
    items[i] = item[0][0];
  }
  const bool has_before = !params.stores_totals && rest > 0 && (group != 0 || params.has_init);
  const bool has_after = !params.stores_totals && combined >= Rows && !params.is_exclusive;
  T before[1][1], after[1][1];
  above.template tile<false>(place_above, has_before, before);
  above.template tile<false>(place_above + params.columns, has_after, after);
  if (is_staged) exchanges[warp_id()].trade(items, in_order, by_strand);

  if (params.stores_totals) {
    if (combined >= Rows) {
      lane_reduce<true>(items, Rows, op);
      store.one(place_above, items[0]);
    }
    return;
  }

  scan_strand(items, combined, before[0][0], has_before, op);
  items[Rows - 1] = after[0][0];
  if (params.is_exclusive) shift_in(before[0][0], items);
  if (is_staged) exchanges[warp_id()].trade(items, by_strand, in_order);
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    const T item[1][1] = {{items[i]}};
    store.template tile<false>(moved[i], moved.count - i, item);
  }
}

}  // namespace upsweep
