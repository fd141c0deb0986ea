// What a team, which is a warp or a whole block, does to find the entries of a few consecutive ranks. A source of entries
// is anything whose `tiles` hands each thread its share of every tile, as often as it is asked.
#pragma once

#include "warp/rank_sift.cuh"

namespace upsweep {

// Lives in shared memory. All of the team's threads make each call, with the same arguments.
template <class Entry, int Threads, int BinsEach>
class Team {
  static constexpr int kWarps = Threads / kWarp;
  static constexpr u32 kBins = Threads * BinsEach;
  // Enough for any entries, since each pass takes at least 7 bits off the band's width.
  static constexpr int kMostPasses = 16;
  static_assert(kBins >= 128 && (kBins & (kBins - 1)) == 0);

  alignas(16) u32 bins_[kBins];
  Entry lows_[kWarps];
  Entry highs_[kWarps];
  u32 totals_[kWarps];
  u32 found_bin_;
  Tally found_;
  Tally collected_;

  // Within each run of so many lanes.
  template <int Lanes>
  static __device__ void share_extremes(Entry& low, Entry& high) {
#pragma unroll
    for (int mask = 1; mask < Lanes; mask *= 2) {
      const Entry its_low = shuffle_xor(low, mask);
      const Entry its_high = shuffle_xor(high, mask);
      if (its_low < low) low = its_low;
      if (its_high > high) high = its_high;
    }
  }

  // Moves a band's ends to its least and greatest entry.
  template <class Source>
  __device__ void tighten(const Source& source, Band<Entry>& band) {
    Entry low = band.high;
    Entry high = band.low;
    source.tiles([&](const auto& held) {
#pragma unroll
      for (const Entry entry : held.entries) {
        if (entry >= band.low && entry < low) low = entry;
        if (entry <= band.high && entry > high) high = entry;
      }
    });
    share_extremes<kWarp>(low, high);
    if constexpr (kWarps > 1) {
      if (lane_id() == 0) {
        lows_[warp_id()] = low;
        highs_[warp_id()] = high;
      }
      sync();
      low = lows_[lane_id() % kWarps];
      high = highs_[lane_id() % kWarps];
      share_extremes<kWarps>(low, high);
    }
    band.low = low;
    band.high = high;
  }

  __device__ u32 exclusive_sum(u32 own) {
    const u32 through = warp_inclusive_sum(own);
    if constexpr (kWarps == 1) {
      return through - own;
    } else {
      if (lane_id() == kWarp - 1) totals_[warp_id()] = through;
      sync();
      const u32 earlier = warp_inclusive_sum(lane_id() < warp_id() ? totals_[lane_id()] : 0);
      return shuffle_from(earlier, kWarp - 1) + through - own;
    }
  }

  // The part of a band that holds a rank, and at most `most` entries. Each pass counts entries in equal bins.
  template <class Source>
  __device__ Band<Entry> locate(const Source& source, Band<Entry> band, u32 rank, u32 most) {
    bool is_loose = band.low == 0 || band.high == Band<Entry>::kLast;
#pragma unroll 1
    for (int pass = 0; pass < kMostPasses && band.tally.inside > most; ++pass) {
      if (is_loose) tighten(source, band);
      const Entry span = band.high - band.low;
      const int shift = max(bit_length(span) - bit_length(u64(kBins - 1)), 0);
      u32* const own_bins = bins_ + member() * BinsEach;
#pragma unroll
      for (int i = 0; i < BinsEach; ++i) own_bins[i] = 0;
      sync();
      source.tiles([&](const auto& held) {
#pragma unroll
        for (const Entry entry : held.entries) {
          if (entry - band.low <= span) atomicAdd(bins_ + u32((entry - band.low) >> shift), 1);
        }
      });
      sync();

      u32 counts[BinsEach];
      u32 sum = 0;
#pragma unroll
      for (int i = 0; i < BinsEach; ++i) sum += counts[i] = own_bins[i];
      u32 below = band.tally.below + exclusive_sum(sum);
#pragma unroll
      for (int i = 0; i < BinsEach; ++i) {
        if (rank - below < counts[i]) {
          found_bin_ = member() * BinsEach + i;
          found_ = {below, counts[i]};
        }
        below += counts[i];
      }
      sync();

      const Entry skipped = Entry(found_bin_) << shift;
      const Entry width = (Entry{1} << shift) - 1;
      // Keys that tie leave many bits that tell no entries apart.
      is_loose = found_.inside == band.tally.inside;
      band = {band.low + skipped, span - skipped < width ? band.high : band.low + skipped + width, found_};
    }
    return band;
  }

 public:
  static constexpr int kThreads = Threads;

  static __device__ u32 member() { return threadIdx.x % Threads; }

  static __device__ void sync() {
    if constexpr (kWarps == 1) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  // The part of a band that holds some ranks, and at most `spare` other entries on either side.
  template <class Source>
  __device__ Band<Entry> narrow(const Source& source, const Band<Entry>& band, Ranks ranks, u32 spare) {
    Band<Entry> found = band;
#pragma unroll 1
    for (int turn = 0; turn < 2; ++turn) {
      const bool is_upper = turn == 0;
      const Band<Entry> end = locate(source, band, is_upper ? ranks.last : ranks.first, spare + 1);
      if (is_upper && end.tally.below <= ranks.first) return end;
      const Tally& upper = is_upper ? end.tally : found.tally;
      const Band<Entry>& lower = is_upper ? band : end;
      found = {lower.low, is_upper ? end.high : found.high,
               {lower.tally.below, upper.below + upper.inside - lower.tally.below}};
      if (ranks.first - found.tally.below <= spare) break;
    }
    return found;
  }

  // A band that should hold some ranks of `count` entries, by a sample of them, after Floyd and Rivest. It reaches
  // `margin` standard deviations past each. Its tally means nothing.
  template <int Each>
  __device__ Band<Entry> guess(const Held<Entry, Each>& sample, u32 count, Ranks ranks, float margin) {
    constexpr u32 kSize = Threads * Each;
    const auto place = [=](u32 rank, float side) {
      const float share = __fdividef(rank, count);
      // The second term is for the long tail of a rank near either end.
      return share * kSize + side * margin * (sqrtf(fmaxf(share * (1 - share), 0) * kSize) + margin / 4);
    };
    const float lower = place(ranks.first, -1);
    const float upper = place(ranks.last + 1, 1);
    const Ranks sampled = {u32(fmaxf(lower, 0)), min(u32(upper), kSize - 1)};
    // Another pass over the sample is worth its time where each of it stands for many.
    Band<Entry> band = narrow(sample, Band<Entry>::of_all(kSize), sampled, Threads > kWarp && count > 64 * kSize ? 1 : 3);
    if (lower < 1) band.low = 0;
    if (upper >= kSize - 1) band.high = Band<Entry>::kLast;
    return band;
  }

  // Counts a band's entries, which are then in the buffer if it has room for them all.
  template <class Source, u32 Room>
  __device__ Tally collect(const Source& source, const Band<Entry>& band, Entry (&buffer)[Room]) {
    sync();
    if (member() == 0) collected_ = {};
    sync();
    source.tiles([&](const auto& held) {
      const Sifted sifted(held, band.low, band.high);
      const u32 place = sifted.add_to(collected_);
      if (place + sifted.tally.inside <= Room) sifted.store(buffer + place);
    });
    sync();
    return collected_;
  }

  // Where a sort keeps the entry of a rank, so that each of its strides meets every bank.
  static __device__ u32 sorted_place(u32 rank) { return rank ^ (rank >> 4 & 3) * 5; }

  // Batcher's bitonic sort, two steps at a time. The buffer has room up to the next power of two, and for four.
  static __device__ void sort(Entry* buffer, u32 count) {
    const u32 size = count > 4 ? 1u << bit_length(u64(count - 1)) : 4;
    for (u32 i = count + member(); i < size; i += Threads) buffer[i] = kNoEntry<Entry>;
    sync();
#pragma unroll 1
    for (u32 run = 2; run <= size; run *= 2) {
#pragma unroll 1
      for (u32 far = run / 2; far > 0; far /= 4) {
        const u32 near = (far + 1) / 2;
#pragma unroll 1
        for (u32 four = member(); four < size / 4; four += Threads) {
          const u32 first = 4 * four - 3 * (four & (near - 1));
          Entry own[4];
#pragma unroll
          for (int i = 0; i < 4; ++i) own[i] = buffer[sorted_place(first + i * near)];
          const auto order = [&](int left, int right) {
            const Entry a = own[left];
            const Entry b = own[right];
            const bool swaps = (b < a) == (((first + left * near) & run) == 0);
            own[left] = swaps ? b : a;
            own[right] = swaps ? a : b;
          };
          if (far > near) {
            order(0, 2);
            order(1, 3);
          }
          order(0, 1);
          order(2, 3);
#pragma unroll
          for (int i = 0; i < 4; ++i) buffer[sorted_place(first + i * near)] = own[i];
        }
        // While these steps and the next are short, each warp keeps to its own entries.
        if (kWarps > 1 && (near == 1 ? run : far) > 2 * kWarp) {
          __syncthreads();
        } else {
          __syncwarp();
        }
      }
    }
    sync();
  }
};

}  // namespace upsweep
