// A tile's prefixes over the contract's tree, in one pass.
//
// Each tile publishes its total; the last of every 32 publishes the group's, and so on up. A tile reads at most 31
// totals a level. Unlike Merrill and Garland's decoupled look-back (2016), it never takes another tile's prefix, so
// the bracketing does not depend on timing, and no wait is longer than the tree is deep.
#pragma once

#include "device/totals.cuh"
#include "warp/scan.cuh"

namespace upsweep {

// Called by one whole warp, whose lanes all get the result. `total` counts only if `is_whole`, which every tile
// but the last must be; without it `after` means nothing.
template <class T, class Op>
__device__ __forceinline__ Prefixes<T> look_back(const Workspace& workspace, u32 tile, u32 tiles, T total,
                                                 bool is_whole, T init, bool has_init, Op op) {
  const Totals<T> totals(workspace);
  const int lane = lane_id();
  const auto sibling = [=](u32 level_start, u32 node) { return level_start + node / kWarp * kWarp + lane; };

  // Going up, lane b collects the total of the run that bit b of the tile's number stands for.
  T run{};
  bool ends_node = is_whole;
  typename Totals<T>::Glimpse seen{};
  if (lane < tile % kWarp) seen = totals.glimpse(sibling(0, tile));
#pragma unroll 1
  for (u32 node = tile, start = 0, nodes = tiles, low_bit = 0; node != 0 || ends_node; low_bit += 5) {
    const int digit = node % kWarp;
    const u32 parent = node / kWarp;
    const u32 parent_start = start + nodes;
    if (ends_node && lane == 0) totals.publish(start + node, total);

    typename Totals<T>::Glimpse seen_above{};
    if (lane < parent % kWarp) seen_above = totals.glimpse(sibling(parent_start, parent));
    T siblings[1] = {total};
    if (lane < digit) siblings[0] = totals.await(sibling(start, node), seen);
    __syncwarp();
    warp_upsweep<false>(siblings, digit + ends_node, op);

    const u32 bit = lane - low_bit;
    const T collected = shuffle_from(siblings[0], bit < 5 ? (digit >> bit << bit) - 1 : 0);
    if (bit < 5) run = collected;
    if (ends_node) total = shuffle_from(siblings[0], digit);
    ends_node &= digit == kWarp - 1;
    node = parent;
    start = parent_start;
    nodes = (nodes + kWarp - 1) / kWarp;
    seen = seen_above;
  }

  // `total` is now the longest aligned run that ends with this tile. It covers the number's trailing ones, so it
  // joins the fold at the lowest zero bit.
  const int lowest_zero = __ffs(~tile) - 1;
  Prefixes<T> prefixes{init, total, has_init};
#pragma unroll 1
  for (u32 bits = tile | u32(is_whole) << lowest_zero; bits != 0;) {
    const int bit = 31 - __clz(bits);
    bits ^= 1u << bit;
    T joined = shuffle_from(run, bit);
    if (bit == lowest_zero) joined = total;
    if (prefixes.has_before) joined = op(prefixes.before, joined);
    if (bit == lowest_zero) {
      prefixes.after = joined;
    } else {
      prefixes.before = joined;
      prefixes.has_before = true;
    }
  }
  return prefixes;
}

// The sum of the totals of the first `count` tiles, for integers. Called by one whole warp, whose lanes all get it.
template <class T>
__device__ __forceinline__ T sum_of_first(const Workspace& workspace, u32 count, u32 tiles) {
  // So many levels are read at once.
  constexpr int kLevels = 3;
  const Totals<T> totals(workspace);
  T sum{};
#pragma unroll 1
  for (u32 node = count, start = 0, nodes = tiles; node != 0;) {
    u32 index[kLevels];
    bool is_needed[kLevels];
    typename Totals<T>::Glimpse seen[kLevels];
#pragma unroll
    for (int level = 0; level < kLevels; ++level) {
      index[level] = start + node / kWarp * kWarp + lane_id();
      is_needed[level] = lane_id() < node % kWarp;
      if (is_needed[level]) seen[level] = totals.glimpse(index[level]);
      node /= kWarp;
      start += nodes;
      nodes = (nodes + kWarp - 1) / kWarp;
    }
#pragma unroll
    for (int level = 0; level < kLevels; ++level) {
      if (is_needed[level]) sum = sum + totals.await(index[level], seen[level]);
    }
  }
  __syncwarp();
#pragma unroll
  for (int mask = 1; mask < kWarp; mask *= 2) sum = sum + shuffle_xor(sum, mask);
  return sum;
}

}  // namespace upsweep
