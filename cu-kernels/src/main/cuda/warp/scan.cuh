// Scans a row (Count consecutive items in each lane) over the contract's tree, in Brent and Kung's two sweeps
// ("A Regular Layout for Parallel Adders", 1982). It takes twice the shuffles of a Kogge-Stone scan, and in return
// each prefix has one fixed bracketing, however the vector is cut into rows and tiles.
#pragma once

#include "warp/shuffle.cuh"

namespace upsweep {

// Says whether a run of a lane's items, or of lanes, is combined with the run before it. In a plain scan it always is.
struct Unbroken {
  __device__ bool items_join(int, int) const { return true; }
  __device__ bool lanes_join(int) const { return true; }
};

// In a segmented scan, a run that holds the head of a segment takes nothing from its left.
class Restarts {
 public:
  // Called by the whole warp, with a bit for each of the lane's items that is a head.
  __device__ explicit Restarts(u32 heads) : heads_(heads), lanes_(__ballot_sync(kFullMask, heads != 0)) {
    headless_lanes_ = __clz(lanes_ << (kWarp - 1 - lane_id()));
  }

  __device__ bool any() const { return lanes_ != 0; }
  __device__ bool items_join(int last, int count) const { return (heads_ & ((1u << count) - 1) << (last + 1 - count)) == 0; }
  // For the run that ends with this lane.
  __device__ bool lanes_join(int count) const { return count <= headless_lanes_; }

 private:
  u32 heads_;
  u32 lanes_;
  int headless_lanes_;
};

// Leaves at each position the total of the longest aligned power-of-two run that ends there, so the last position
// holds the row's. Only the first `valid` items are real, unless Full.
template <bool Full, class T, int Count, class Op, class Breaks = Unbroken>
__device__ __forceinline__ void warp_upsweep(T (&items)[Count], int valid, Op op, Breaks breaks = {}) {
  const int mine = valid - lane_id() * Count;
#pragma unroll
  for (int span = 1; span < Count; span *= 2) {
#pragma unroll
    for (int i = 2 * span - 1; i < Count; i += 2 * span) {
      if ((Full || i < mine) && breaks.items_join(i, span)) items[i] = op(items[i - span], items[i]);
    }
  }
  T& last = items[Count - 1];
  const int reach = Full || Count <= mine ? (lane_id() + 1) & ~lane_id() : 0;
#pragma unroll Op::kUnroll
  for (int level = 0; level < 5; ++level) {
    const T left = shuffle_up(last, 1 << level);
    if ((1 << level) < reach && breaks.lanes_join(1 << level)) last = op(left, last);
  }
}

// The prefixes at the two ends of a row or tile. The tree fixes `after` further up, so it is passed down too.
template <class T>
struct Prefixes {
  T before;
  T after;
  bool has_before;
};

// Turns upswept items into inclusive prefixes. Returns the prefix before the lane's first item.
template <bool Full, class T, int Count, class Op, class Breaks = Unbroken>
__device__ __forceinline__ T warp_downsweep(T (&items)[Count], int valid, const Prefixes<T>& row, Op op,
                                            Breaks breaks = {}) {
  const int lane = lane_id();
  const int mine = valid - lane * Count;
  T& last = items[Count - 1];
  const int reach = Full || Count <= mine ? (lane + 1) & ~lane : 0;
  const bool joins = breaks.lanes_join(reach);

  // Runs that start the row need no other lane. Each other run then waits for the prefix that ends where it starts.
  if (reach == kWarp) {
    last = row.after;
  } else if (reach == lane + 1 && row.has_before && joins) {
    last = op(row.before, last);
  }
#pragma unroll Op::kUnroll
  for (int level = 3; level >= 0; --level) {
    const T left = shuffle_up(last, 1 << level);
    if (reach == (1 << level) && reach <= lane && joins) last = op(left, last);
  }

  T before = shuffle_up(last, 1);
  if (lane == 0) before = row.before;
#pragma unroll
  for (int span = Count / 2; span >= 1; span /= 2) {
    if ((Full || span <= mine) && (row.has_before || lane > 0) && breaks.items_join(span - 1, span)) {
      items[span - 1] = op(before, items[span - 1]);
    }
#pragma unroll
    for (int i = 3 * span - 1; i < Count; i += 2 * span) {
      if ((Full || i < mine) && breaks.items_join(i, span)) items[i] = op(items[i - span], items[i]);
    }
  }
  return before;
}

// Turns a lane's inclusive prefixes into exclusive ones.
template <class T, int Count>
__device__ __forceinline__ void shift_in(const T& before, T (&items)[Count]) {
#pragma unroll
  for (int i = Count - 1; i > 0; --i) items[i] = items[i - 1];
  items[0] = before;
}

// The same within segments, each of which starts from `init`. Only the lane's first `valid` items are real.
template <class T, int Count, class Op>
__device__ __forceinline__ void shift_in_segments(const T& before, T (&items)[Count], int valid, u32 heads,
                                                  const T& init, Op op) {
  shift_in(before, items);
#pragma unroll
  for (int i = 0; i < Count; ++i) items[i] = (heads >> i & 1) || i >= valid ? init : op(init, items[i]);
}

// For integers, whose bracketing nobody can see.
template <class Integer>
__device__ __forceinline__ Integer warp_inclusive_sum(Integer value) {
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const Integer left = shuffle_up(value, distance);
    if (lane_id() >= distance) value += left;
  }
  return value;
}

}  // namespace upsweep
