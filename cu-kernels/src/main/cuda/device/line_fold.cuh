// One level of the reductions or scans of many lines: those along the middle axis of an array of planes, rows and columns.
//
// A thread takes a strand: one column of an aligned group of rows. The contract's tree splits only at powers of two, so
// the strands' totals, which are the level above, have the line's total, and their prefixes are those at the strands'
// starts. One launch stores totals, and a later one turns items into prefixes. No thread needs another's results.
#pragma once

#include "access/plain.cuh"
#include "warp/reduce.cuh"
#include "warp/scan.cuh"

namespace upsweep {

struct LineFoldParams {
  Operands operands;
  u64 strands;
  u64 rows;
  u64 columns;
  // Those of the level above, whose row g is for group g. With none, a line starts from item 0 of `above`.
  u64 rows_above;
  // If not 0, a warp takes only so many strands, which are whole groups, and moves their items in the order of memory.
  u64 staged_strands;
  // If not 0, the launch stores no prefixes, but the total of each strand that has so many items.
  u64 least_totalled;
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

// A thread's items, which are at `first`, `first + step` and so on.
struct Strand {
  u64 first;
  u64 step;
  int count;

  template <class Load, class T, int Rows>
  __device__ __forceinline__ void read(const Load& load, T (&items)[Rows]) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      T item[1][1];
      load.template tile<false>(first + i * step, i < count, item);
      items[i] = item[0][0];
    }
  }

  template <class Store, class T, int Rows>
  __device__ __forceinline__ void write(const Store& store, const T (&items)[Rows]) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      const T item[1][1] = {{items[i]}};
      store.template tile<false>(first + i * step, i < count, item);
    }
  }
};

// The same for a whole warp, whose strands fill a stretch of memory. Items move in its order, through shared memory.
template <class T, int Rows>
class StagedStrands {
  // Padding after each run of items spreads neighbouring strands over the banks.
  static constexpr u32 kRun = kWarp / kWordsIn<T> > Rows ? kWarp / kWordsIn<T> : Rows;
  static constexpr u32 kItems = kWarp * Rows;

 public:
  // After the items, each lane has a slot for the rows that it lacks, which saves a branch for each row.
  using Slots = T[kItems + kWarp + (kItems + kWarp) / kRun];

  // Only so many lanes have a strand.
  __device__ StagedStrands(Slots& slots, const Strand& strand, int lanes)
      : slots_(slots), strand_(strand), origin_(shuffle_from(strand.first, 0)), offset_(strand.first - origin_),
        valid_(shuffle_from(offset_ + (strand.count - 1) * u32(strand.step) + 1, lanes - 1) - lane_id()) {}

  template <class Load>
  __device__ __forceinline__ void read(const Load& load, T (&items)[Rows]) const {
    T moved[Rows][1];
    load.template tile<false>(origin_ + lane_id(), valid_, moved);
#pragma unroll
    for (int i = 0; i < Rows; ++i) in_order(i) = moved[i][0];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Rows; ++i) items[i] = in_strand(i);
  }

  template <class Store>
  __device__ __forceinline__ void write(const Store& store, const T (&items)[Rows]) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i) in_strand(i) = items[i];
    __syncwarp();
    T moved[Rows][1];
#pragma unroll
    for (int i = 0; i < Rows; ++i) moved[i][0] = in_order(i);
    store.template tile<false>(origin_ + lane_id(), valid_, moved);
  }

 private:
  __device__ T& in_order(int i) const { return slots_[lane_id() + lane_id() / kRun + i * (kWarp + kWarp / kRun)]; }

  __device__ T& in_strand(int i) const {
    const u32 place = i < strand_.count ? offset_ + i * u32(strand_.step) : kItems + lane_id();
    return slots_[place + place / kRun];
  }

  Slots& slots_;
  Strand strand_;
  u64 origin_;
  u32 offset_;
  int valid_;
};

// Most shapes leave nothing to divide.
__device__ __forceinline__ u64 quotient(u64 dividend, u64 divisor) {
  return divisor == 1 ? dividend : dividend < divisor ? 0 : dividend / divisor;
}

template <int Threads, int Rows, class Load, class Above, class Op, class Store>
__device__ __forceinline__ void fold_lines(const LineFoldParams& params, Load load, Above above, Op op, Store store) {
  using T = typename Load::Item;
  __shared__ typename StagedStrands<T, Rows>::Slots slots[Threads / kWarp];
  const bool is_staged = params.staged_strands != 0;
  const u32 warp_strands = is_staged ? params.staged_strands : kWarp;
  const u64 warp_first = (u64(blockIdx.x) * (Threads / kWarp) + shuffle_from(warp_id(), 0)) * warp_strands;
  if (warp_first >= params.strands) return;
  const int lanes = min(params.strands - warp_first, u64(warp_strands));

  // Find the strand. An exclusive scan combines no line's last item.
  const u64 groups = (params.rows + Rows - 1) / Rows;
  const u64 band = quotient(warp_first + lane_id(), params.columns);
  const u64 column = warp_first + lane_id() - band * params.columns;
  const u64 plane = quotient(band, groups);
  const u64 group = band - plane * groups;
  const int rest = lane_id() < lanes ? min(params.rows - group * Rows, u64(Rows + 1)) : 0;
  const int combined = rest - int(params.is_exclusive);
  const Strand strand{(plane * params.rows + group * Rows) * params.columns + column, params.columns, min(rest, Rows)};
  const u64 place_above = (plane * max(params.rows_above, u64(1)) + group) * params.columns + column;
  const StagedStrands<T, Rows> staged(slots[warp_id()], strand, lanes);

  const int least_totalled = params.least_totalled;
  const bool has_total = least_totalled != 0 && combined >= least_totalled;
  if (least_totalled != 0 && !warp_any(has_total)) return;
  const bool has_before = rest > 0 && (params.has_init || (least_totalled == 0 && group != 0));
  const bool has_after = least_totalled == 0 && combined >= Rows && !params.is_exclusive;
  T before[1][1], after[1][1], items[Rows];
  above.template tile<false>(params.rows_above ? place_above : 0, has_before, before);
  above.template tile<false>(place_above + params.columns, has_after, after);
  is_staged ? staged.read(load, items) : strand.read(load, items);

  if (least_totalled != 0) {
    if (has_total) {
      lane_reduce<false>(items, combined, op);
      store.one(place_above, has_before ? op(before[0][0], items[0]) : items[0]);
    }
    return;
  }
  scan_strand(items, combined, before[0][0], has_before, op);
  items[Rows - 1] = after[0][0];
  if (params.is_exclusive) shift_in(before[0][0], items);
  is_staged ? staged.write(store, items) : strand.write(store, items);
}

}  // namespace upsweep
