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

// Word by word, since to choose between whole items would put them in local memory.
template <class T>
__device__ __forceinline__ T choose(bool takes_first, const T& first, const T& second) {
  auto words = to_words(second);
#pragma unroll
  for (int w = 0; w < kWordsIn<T>; ++w) words.word[w] = takes_first ? to_words(first).word[w] : words.word[w];
  return from_words<T>(words);
}

// Reduces several full rows at once, in groups of `lanes` lanes, at least one for each row. Neighbours swap half their
// rows, so each level has half the work of the last. Lane r of a group gets its total in row r.
template <class T, int Rows, int Count, class Op>
__device__ __forceinline__ T warp_reduce_rows(T (&items)[Rows][Count], int lanes, Op op) {
  T totals[Rows];
#pragma unroll
  for (int r = 0; r < Rows; ++r) {
    lane_reduce<true>(items[r], Count, op);
    totals[r] = items[r][0];
  }
#pragma unroll
  for (int span = 1; span < Rows; span *= 2) {
    const bool is_right = lane_id() & span;
#pragma unroll
    for (int r = 0; r < Rows; r += 2 * span) {
      const T even = totals[r], odd = totals[r + span];
      const T other = shuffle_xor(choose(is_right, even, odd), span);
      totals[r] = op(choose(is_right, other, even), choose(is_right, odd, other));
    }
  }
  T total = totals[0];
#pragma unroll Op::kUnroll
  for (int span = Rows; span < kWarp; span *= 2) {
    const T right = shuffle_down(total, span);
    if ((lane_id() & (lanes - 1)) + span < lanes) total = op(total, right);
  }
  return total;
}

}  // namespace upsweep
