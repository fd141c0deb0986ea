// A team finds a window's entries, sorts them and stores their indices. It reads a segment once, beside a sample,
// unless the sample's band lacks a wanted rank or does not fit shared memory.
#pragma once

#include "device/rank_sieve.cuh"

namespace upsweep {

// Lives in shared memory. No window is wider than its buffer.
template <class Key, int Threads, int Each>
class Finisher {
  using Entry = EntryOf<Key>;
  static constexpr u32 kRoom = Threads * Each;

  Entry buffer_[kRoom];
  Team<Entry, Threads, 4> team_;

  // Leaves a band that holds the ranks in the buffer.
  __device__ Tally shorten(const RankSource<Key, Threads>& source, const Held<Entry, Each>& sample, Ranks ranks) {
    Band<Entry> band = team_.guess(sample, source.count, ranks, 3.0f);
#pragma unroll 1
    for (bool is_guess = true;; is_guess = false) {
      band.tally = team_.collect(source, band, buffer_);
      const bool holds = band.tally.holds(ranks);
      if (!is_guess || (holds && band.tally.inside <= kRoom)) return band.tally;
      band = team_.narrow(source, holds ? band : Band<Entry>::of_all(source.count), ranks, (kRoom - ranks.count()) / 2);
    }
  }

  // Sorts some entries in the buffer, and returns how many of them come before the first rank.
  __device__ u32 find(const RankSource<Key, Threads>& source, Ranks ranks) {
    Held<Entry, Each> held = source.template sample<Each>();
    u32 count = source.count;
    if (count > kRoom) {
      const Tally kept = shorten(source, held, ranks);
      ranks = ranks.without(kept.below);
      count = min(kept.inside, kRoom);
#pragma unroll
      for (int i = 0; i < Each; ++i) {
        const u32 place = i * Threads + team_.member();
        held.entries[i] = place < count ? buffer_[place] : kNoEntry<Entry>;
      }
    }
    // Up to the size of the sort, which is a power of two, other entries cost nothing.
    const u32 size = min(1u << bit_length(u64(ranks.count() + 15)), kRoom);
    Band<Entry> band = Band<Entry>::of_all(count);
    if (count > size) band = team_.narrow(held, band, ranks, (size - ranks.count()) / 2);
    const Tally sorted = team_.collect(held, band, buffer_);
    team_.sort(buffer_, sorted.inside);
    return min(ranks.first - sorted.below, kRoom - ranks.count());
  }

 public:
  __device__ void finish(const RankParams& params, const Segment& segment, const Window& window,
                         const Candidates<Entry>& left) {
    const u32 first = window.found == 0 ? 0 : find(segment.source<Key, Threads>(params, left.list, left.count), left.ranks);
    const Key* const keys = static_cast<const Key*>(params.keys);
#pragma unroll 4
    for (u32 i = team_.member(); i < window.width; i += Threads) {
      const bool is_found = i < window.found;
      // The index is in range even if offsets that are out of order have mixed up the lists.
      const u32 index = is_found ? min(u32(buffer_[team_.sorted_place(first + i)]), segment.start + segment.size - 1) : 0;
      params.indices[window.place + i] = index;
      if (params.keys_out) static_cast<Key*>(params.keys_out)[window.place + i] = is_found ? __ldg(keys + index) : 0;
    }
  }
};

// A warp for each window.
template <class Key, int Threads, int Each>
__device__ __forceinline__ void rank_warps(const RankParams& params) {
  __shared__ Finisher<Key, kWarp, Each> finishers[Threads / kWarp];
  const u32 number = blockIdx.x * (Threads / kWarp) + warp_id();
  if (number >= params.segments.segments.get() * params.each) return;
  const Segment segment(params, number / u32(params.each));
  if (segment.size >= params.warp_limit) return;
  const Window window(params, segment, number);
  finishers[warp_id()].finish(params, segment, window, {nullptr, segment.size, window.ranks});
}

// The blocks take turns at the windows. Each looks at 32 at a time, since warps may have had nearly all.
template <class Key, int Threads, int Each>
__device__ __forceinline__ void rank_blocks(const RankParams& params) {
  using Entry = EntryOf<Key>;
  __shared__ Finisher<Key, Threads, Each> finisher;
  const u32 each = params.each;
  const u32 windows = params.segments.segments.get() * each;
#pragma unroll 1
  for (u32 base = blockIdx.x; base < windows; base += kWarp * gridDim.x) {
    const u32 looked = base + lane_id() * gridDim.x;
    const bool is_long = looked < windows && Segment(params, looked / each).size >= params.warp_limit;
#pragma unroll 1
    for (u32 waiting = __ballot_sync(kFullMask, is_long); waiting != 0; waiting &= waiting - 1) {
      const u32 number = base + (__ffs(waiting) - 1) * gridDim.x;
      const Segment segment(params, number / each);
      const Window window(params, segment, number);
      const Slots slots(params, number / each, segment);
      finisher.finish(params, segment, window,
                      slots.count == 0 ? Candidates<Entry>{nullptr, segment.size, window.ranks}
                                       : slots.sieve<Entry>(params, number % each).after());
    }
  }
}

}  // namespace upsweep
