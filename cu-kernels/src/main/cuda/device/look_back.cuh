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
  constexpr int kDigitBits = 5;
  const Totals<T> totals(workspace);
  const int lane = lane_id();
  if (is_whole && lane == 0) totals.publish(tile, total);

  // Each bit of the tile's number stands for a run of earlier tiles. The longest aligned run that ends with this tile
  // covers the number's trailing ones, so it joins the fold at the lowest zero bit.
  const int lowest_zero = __ffs(~tile) - 1;
  u32 unfolded = tile | u32(is_whole) << lowest_zero;
  u32 unread = unfolded;

  // The totals of the upper levels are old, so they are folded while those of the lowest two arrive. But a tile that
  // ends a group goes straight up, since others wait for the group's total. A level is named by its lowest bit.
  const u32 early_bits = lowest_zero < kDigitBits ? ~u32(kWarp * kWarp - 1) : 0;
  struct Level {
    int bit;
    u32 start;
    typename Totals<T>::Glimpse seen;
  };
  const auto slots_in = [=](int bit) { return ((tiles - 1) >> bit) + 1; };
  const auto sibling = [=](const Level& level) { return level.start + (tile >> level.bit) / kWarp * kWarp + lane; };
  const auto glimpse_next = [&] {
    const u32 bits = unread & early_bits ? unread & early_bits : unread;
    Level level{};
#pragma unroll 1
    for (; bits != 0 && (bits >> level.bit) % kWarp == 0; level.bit += kDigitBits) level.start += slots_in(level.bit);
    if (lane < ((tile & bits) >> level.bit) % kWarp) level.seen = totals.glimpse(sibling(level));
    return level;
  };

  Prefixes<T> prefixes{init, total, has_init};
  // Lane b collects the total of bit b's run.
  T run{};
#pragma unroll 1
  for (Level next = glimpse_next(); unread != 0;) {
    const Level level = next;
    unread &= ~(u32(kWarp - 1) << level.bit);
    next = glimpse_next();

    const u32 node = tile >> level.bit;
    const int digit = node % kWarp;
    const bool ends_node = is_whole && lowest_zero >= level.bit;
    T siblings[1] = {total};
    if (lane < digit) siblings[0] = totals.await(sibling(level), level.seen);
    __syncwarp();
    warp_upsweep<false>(siblings, digit + ends_node, op);
    if (ends_node) {
      total = shuffle_from(siblings[0], digit);
      if (digit == kWarp - 1 && lane == 0) totals.publish(level.start + slots_in(level.bit) + node / kWarp, total);
    }
    const u32 place = lane - level.bit;
    const T collected = shuffle_from(siblings[0], place < kDigitBits ? (digit >> place << place) - 1 : 0);
    if (place < kDigitBits) run = collected;

    // From the highest bit down, as far as they have been read.
#pragma unroll 1
    while ((unfolded ^ unread) > unread) {
      const int bit = 31 - __clz(unfolded);
      unfolded ^= 1u << bit;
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
