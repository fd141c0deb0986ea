// Sorts a block's keys with a stable pass for each digit that varies, in a time that no distribution spoils. The keys
// stay where they are in shared memory and only their positions move, so a pass costs the same for every width.
#pragma once

#include "block/radix_rank.cuh"
#include "device/radix_key.cuh"

namespace upsweep {

template <class Tuning>
struct DigitSortStorage {
  DigitRanker<Tuning::kThreads> ranker;
  typename Tuning::Key bits[Tuning::kTile];
  u16 origins[Tuning::kTile];
};

// Leaves in shared.origins the position of the key of each rank. Returns whether shared.bits can be decoded,
// which a NaN's cannot.
template <class Tuning, class Key>
__device__ bool sort_by_digits(const Key* keys, u32 count, KeyOrder<Key> order, DigitSortStorage<Tuning>& shared) {
  static_assert(Tuning::kTile <= 1 << 16, "an origin is 16 bits");

  // The items are dealt to the warps in equal contiguous parts, so fewer items take fewer rounds. The rounds come in
  // batches, whose reads overlap.
  constexpr int kBatch = 4;
  const int batches = (count + kBatch * Tuning::kThreads - 1) / (kBatch * Tuning::kThreads);
  const int rounds = min(batches * kBatch, Tuning::kItems);
  const u32 first = warp_id() * rounds * kWarp + lane_id();
  const auto for_each_round = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < Tuning::kItems; ++i) {
      if (i % kBatch == 0 && i >= rounds) break;
      visit(i);
    }
  };

  // Load, noting the bits that vary. Padding starts last and is greatest, so it stays last.
  const Key first_bits = order.encode_with_nans(keys[0]);
  Key varying = 0;
  bool has_nan = false;
#pragma unroll 8
  for (int i = 0; i < rounds; ++i) {
    const u32 position = first + i * kWarp;
    const Key bits = order.encode_with_nans(keys[min(position, count - 1)]);
    varying |= bits ^ first_bits;
    has_nan |= order.is_nan(bits);
    shared.bits[position] = position < count ? bits : kAllOnes<Key>;
    shared.origins[position] = position;
  }

#pragma unroll 1
  for (u32 place = 0; place < sizeof(Key); ++place) {
    if (!__syncthreads_or(digit_at(varying, place))) continue;
    shared.ranker.clear();
    u32 entries[Tuning::kItems] = {};  // an origin above its digit
    for_each_round([&](int i) {
      const u32 origin = shared.origins[first + i * kWarp];
      entries[i] = origin * kBins + reinterpret_cast<const u8*>(&shared.bits[origin])[place];
    });
    for_each_round([&](int i) { shared.ranker.count(entries[i] % kBins); });
    shared.ranker.place_bins(shared.ranker.bin_size());
    for_each_round([&](int i) {
      shared.origins[shared.ranker.rank(entries[i] % kBins, OpaqueBits{})] = entries[i] / kBins;
    });
  }
  return !__syncthreads_or(has_nan);
}

}  // namespace upsweep
