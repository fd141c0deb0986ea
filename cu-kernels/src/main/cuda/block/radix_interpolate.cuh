// Sorts a block's keys in about the time of one radix pass, however wide they are, if they are spread evenly enough.
// A key's place between the least and the greatest picks one of about as many bins as there are keys, and shared
// atomics put the bins in order. That leaves every key near its place, and sorting networks do the rest.
//
// Atomics are not stable. Keys alone have no order to lose, and a key with a payload sorts with its position appended.
#pragma once

#include "device/radix_key.cuh"
#include "thread/radix_network.cuh"
#include "warp/scan.cuh"

namespace upsweep {

// A bin takes a round of merging for every run of words in it. From this many, radix passes are faster.
constexpr u32 kCrowd = 128;
static_assert((kCrowd & (kCrowd - 1)) == 0, "sizes are tested by their bitwise or");

// Calls visit(i, position) for this thread's positions below `count`. The block moves along them as one, in batches,
// and a full batch tests nothing.
template <class Tuning, class Visit>
__device__ __forceinline__ void for_each_position(u32 count, Visit visit) {
  constexpr int kBatch = 5;
  // The compiler would otherwise keep every test's result from one call to the next.
  asm volatile("" : "+r"(count));
  const int left = int(count) - int(threadIdx.x);
#pragma unroll
  for (int first = 0; first < Tuning::kItems; first += kBatch) {
    const int end = min(first + kBatch, Tuning::kItems);
    if (end < Tuning::kItems && end * Tuning::kThreads <= count) {
#pragma unroll
      for (int i = first; i < end; ++i) visit(i, threadIdx.x + i * Tuning::kThreads);
    } else {
#pragma unroll
      for (int i = first; i < end; ++i) {
        if (i * Tuning::kThreads >= left) break;
        visit(i, threadIdx.x + i * Tuning::kThreads);
      }
    }
  }
}

template <class Key>
struct KeyRange {
  Key least;
  Key greatest;

  __device__ void include(const KeyRange& other) {
    least = min(least, other.least);
    greatest = max(greatest, other.greatest);
  }

  __device__ void include_warp() {
#pragma unroll
    for (int distance = 1; distance < kWarp; distance *= 2) {
      include({__shfl_xor_sync(kFullMask, least, distance), __shfl_xor_sync(kFullMask, greatest, distance)});
    }
  }
};

// Blocks that all read the same keys can each take a slice of the bins.
struct Slice {
  u32 index;
  u32 count;
};

template <class Tuning>
class Interpolation {
  using Key = typename Tuning::Key;
  using Word = std::conditional_t<Tuning::kHasPayload, u64, Key>;
  static constexpr int kKeyBits = 8 * sizeof(Key);
  static constexpr int kWarps = Tuning::kThreads / kWarp;
  static constexpr int kItems = Tuning::kItems;
  static constexpr int kRun = Tuning::kRun;
  static constexpr u32 kCounters = Tuning::kThreads * Tuning::kBinsPerThread;
  static constexpr int kOriginBits = 16;
  static constexpr u32 kOriginMask = (1 << kOriginBits) - 1;
  static_assert(Tuning::kTile < kOriginMask && Tuning::kBinsPerThread % 4 == 0);

 public:
  struct Storage {
    alignas(16) u32 counters[kCounters];
    Word words[Tuning::kTile + kRun];
    KeyRange<Key> warp_ranges[kWarps];
    u32 warp_totals[kWarps];
  };

  // The position displaces the last bits of a 64-bit key.
  static constexpr bool kKeepsKeys = !Tuning::kHasPayload || sizeof(Key) == 4;

  // The part of the sorted order that this block's slice turned out to be.
  u32 first;
  u32 size;

  __device__ Interpolation(KeyOrder<Key> order, Storage& shared) : order(order), shared(shared) {}

  // False, in every thread, if these keys need another method.
  template <bool Sliced>
  __device__ bool sort(const Key* keys, u32 count, Slice slice) {
    Key offsets[kItems] = {};
    for_each_position<Tuning>(count, [&](int i, u32 position) { offsets[i] = keys[position]; });
#pragma unroll
    for (int i = 0; i < Tuning::kBinsPerThread / 4; ++i) my_counters()[i] = uint4{};

    // Stretch the keys' range over the whole word. NaNs are equal but for their bits, so they need a stable method.
    KeyRange<Key> range{kAllOnes<Key>, 0};
    for_each_position<Tuning>(count, [&](int i, u32) {
      offsets[i] = order.encode(offsets[i]);
      range.include({offsets[i], offsets[i]});
    });
    range = range_in_block(range);
    if (order.is_nan(range.least) || order.is_nan(range.greatest)) return false;
    least = range.least;
    stretch = leading_zeros(Key((range.greatest - least) | 1));
    const u32 scale = scale_for(top_word((range.greatest - least) << stretch), kCounters * slice.count);
    const auto bin_of = [&](Key offset) { return int(__umulhi(top_word(offset), scale) - kCounters * slice.index); };

    // Count the bins, place them, and deal the keys out.
    u32 in_earlier_slices = 0;
    for_each_position<Tuning>(count, [&](int i, u32) {
      offsets[i] = (offsets[i] - least) << stretch;
      const int bin = bin_of(offsets[i]);
      if (!Sliced || u32(bin) < kCounters) atomicAdd(&shared.counters[bin], 1);
      if (Sliced) in_earlier_slices += bin < 0;
    });
    const bool crowded = place_bins(in_earlier_slices);
    if (crowded && Tuning::kHasPayload) return false;
    for_each_position<Tuning>(count, [&](int i, u32 position) {
      const int bin = bin_of(offsets[i]);
      if (!Sliced || u32(bin) < kCounters) {
        shared.words[atomicAdd(&shared.counters[bin], 1)] = word(offsets[i], position);
      }
    });
    if (threadIdx.x < kRun) shared.words[size + threadIdx.x] = kAllOnes<Word>;
    __syncthreads();

    // A crowd is often one key repeated, which without a payload is in order already.
    if (!sort_within_bins(crowded)) return false;
    return kKeepsKeys || stretch >= kOriginBits || lost_bits_agree(keys);
  }

  __device__ Key key(u32 rank) const {
    return order.decode((Key(shared.words[rank] >> (8 * sizeof(Word) - kKeyBits)) >> stretch) + least);
  }

  __device__ u32 origin(u32 rank) const { return u32(shared.words[rank]) & kOriginMask; }

 private:
  const KeyOrder<Key> order;
  Storage& shared;
  Key least;
  int stretch;

  __device__ static int leading_zeros(u32 bits) { return __clz(bits); }
  __device__ static int leading_zeros(u64 bits) { return __clzll(bits); }
  __device__ static u32 top_word(Key bits) { return bits >> (kKeyBits - 32); }

  // The factor that takes `greatest` to just under `bins` << 32. The margin is several times the rounding errors.
  __device__ static u32 scale_for(u32 greatest, u32 bins) {
    return __float2uint_rz(__fdividef(bins * 0x0.fffffp32f, greatest | 1u << 31));
  }

  __device__ static Word word(Key offset, u32 position) {
    if constexpr (!Tuning::kHasPayload) return offset;
    else return (u64(offset) << (64 - kKeyBits) & ~u64{kOriginMask}) | position;
  }

  __device__ uint4* my_counters() const {
    return reinterpret_cast<uint4*>(shared.counters + threadIdx.x * Tuning::kBinsPerThread);
  }

  __device__ KeyRange<Key> range_in_block(KeyRange<Key> range) const {
    range.include_warp();
    if (lane_id() == 0) shared.warp_ranges[warp_id()] = range;
    __syncthreads();
    range = shared.warp_ranges[lane_id() % kWarps];
    range.include_warp();
    return range;
  }

  // Turns the counts into first slots, and tells whether a bin is crowded. The keys of earlier slices are summed in
  // the upper half of the same words.
  __device__ bool place_bins(u32 in_earlier_slices) {
    __syncthreads();
    u32 total = in_earlier_slices << 16;
    u32 largest = 0;
#pragma unroll
    for (int i = 0; i < Tuning::kBinsPerThread / 4; ++i) {
      const uint4 sizes = my_counters()[i];
      total += sizes.x + sizes.y + sizes.z + sizes.w;
      largest |= sizes.x | sizes.y | sizes.z | sizes.w;
    }
    const u32 through_me = warp_inclusive_sum(total);
    if (lane_id() == kWarp - 1) shared.warp_totals[warp_id()] = through_me;
    __syncthreads();

    const u32 warp_total = lane_id() < kWarps ? shared.warp_totals[lane_id()] : 0;
    const u32 through_warp = warp_inclusive_sum(warp_total);
    const u32 block_total = shuffle_from(through_warp, kWarps - 1);
    first = block_total >> 16;
    size = block_total & 0xffff;
    u32 slot = (shuffle_from(through_warp - warp_total, warp_id()) + through_me - total) & 0xffff;
#pragma unroll
    for (int i = 0; i < Tuning::kBinsPerThread / 4; ++i) {
      const uint4 sizes = my_counters()[i];
      my_counters()[i] = {slot, slot + sizes.x, slot + sizes.x + sizes.y, slot + sizes.x + sizes.y + sizes.z};
      slot += sizes.x + sizes.y + sizes.z + sizes.w;
    }
    return __syncthreads_or(largest >= kCrowd);
  }

  template <class Network>
  __device__ void rearrange_runs(u32 offset, Network network) const {
#pragma unroll 1
    for (u32 start = offset + threadIdx.x * kRun; start < size; start += Tuning::kThreads * kRun) {
      Word words[kRun];
#pragma unroll
      for (int i = 0; i < kRun; ++i) words[i] = shared.words[start + i];
      network(words);
#pragma unroll
      for (int i = 0; i < kRun; ++i) shared.words[start + i] = words[i];
    }
    __syncthreads();
  }

  __device__ bool seams_in_order(u32 offset) const {
    bool inverted = false;
#pragma unroll 1
    for (u32 seam = offset + threadIdx.x * kRun; seam < size; seam += Tuning::kThreads * kRun) {
      inverted |= shared.words[seam - 1] > shared.words[seam];
    }
    return !__syncthreads_or(inverted);
  }

  // Sorts runs of words, and then merges across their seams. One round is enough unless a bin reaches further than half
  // a run from a seam.
  __device__ bool sort_within_bins(bool one_round_only) const {
    constexpr int kHalf = kRun / 2;
    rearrange_runs(0, [](auto& words) { sort_registers(words); });
    while (true) {
      rearrange_runs(kHalf, [](auto& words) { merge_registers<kRun - kHalf>(words); });
      if (seams_in_order(kHalf)) return true;
      if (one_round_only) return false;
      rearrange_runs(0, [](auto& words) { merge_registers<kHalf>(words); });
    }
  }

  // Whether the keys that tie but for their displaced bits happen to be in order.
  __device__ bool lost_bits_agree(const Key* keys) const {
    bool inverted = false;
    for (u32 rank = threadIdx.x + 1; rank < size; rank += Tuning::kThreads) {
      if ((shared.words[rank - 1] ^ shared.words[rank]) <= kOriginMask) {
        inverted |= order.encode(keys[origin(rank - 1)]) > order.encode(keys[origin(rank)]);
      }
    }
    return !__syncthreads_or(inverted);
  }
};

}  // namespace upsweep
