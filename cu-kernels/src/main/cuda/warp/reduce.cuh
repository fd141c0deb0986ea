// Reduces a row (Count consecutive items in each lane) over the contract's tree: a perfect binary tree from which
// the leaves past the end drop out. The operator only ever sees runs of real neighbours, in order.
#pragma once

#include "warp/shuffle.cuh"

namespace upsweep {

// Leaves the total of the lane's own items in the first of them.
template <bool Full, class T, int Count, class Op>
__device__ __forceinline__ void lane_reduce(T (&items)[Count], int valid, Op op) {
#pragma unroll
  for (int span = 1; span < Count; span *= 2) {
#pragma unroll
    for (int i = 0; i < Count; i += 2 * span) {
      if (Full || i + span < valid) items[i] = op(items[i], items[i + span]);
    }
  }
}

// Only the row's first `valid` items are real, unless Full. Lane 0 gets the total.
template <bool Full, class T, int Count, class Op>
__device__ __forceinline__ T warp_reduce(T (&items)[Count], int valid, Op op) {
  const int mine = (Full ? kWarp * Count : min(valid, kWarp * Count)) - lane_id() * Count;
  lane_reduce<Full>(items, mine, op);
  T total = items[0];
#pragma unroll Op::kUnroll
  for (int level = 0; level < 5; ++level) {
    const T right = shuffle_down(total, 1 << level);
    if ((Count << level) < mine) total = op(total, right);
  }
  return total;
}

}  // namespace upsweep
