// Entries, and how a warp picks out those that lie between two.
//
// An entry is an order key above its item's index. So no two are equal, and ties need no code.
#pragma once

#include <type_traits>

#include "warp/scan.cuh"
#include "warp/shuffle.cuh"

namespace upsweep {

template <class Key>
using EntryOf = std::conditional_t<sizeof(Key) == 4, u64, unsigned __int128>;

template <class Entry>
constexpr Entry kNoEntry = ~Entry{0};

__device__ __forceinline__ int bit_length(u64 bits) { return 64 - __clzll(bits); }

__device__ __forceinline__ int bit_length(unsigned __int128 bits) {
  return bits >> 64 != 0 ? 64 + bit_length(u64(bits >> 64)) : bit_length(u64(bits));
}

// From `first` to `last`, both included.
struct Ranks {
  u32 first;
  u32 last;

  __device__ u32 count() const { return last - first + 1; }
  __device__ Ranks without(u32 below) const { return {first - below, last - below}; }
};

// How many entries come before a band, and how many are in it.
struct Tally {
  u32 below;
  u32 inside;

  __device__ bool holds(Ranks ranks) const { return below <= ranks.first && ranks.last - below < inside; }
};

// The entries from `low` to `high`, both included.
template <class Entry>
struct Band {
  static constexpr Entry kLast = kNoEntry<Entry> - 1;

  Entry low;
  Entry high;
  Tally tally;

  static __device__ Band of_all(u32 count) { return {0, kLast, {0, count}}; }
};

// A thread's share of a tile, padded with `kNoEntry`.
template <class Entry, int Count>
struct Held {
  Entry entries[Count];
  // The same in a whole warp. If true there is no padding, and the indices ascend.
  bool is_run = false;

  template <class Visit>
  __device__ void tiles(Visit visit) const {
    visit(*this);
  }
};

// Adds 2^16 for what is below a range, and a bit for what is in it.
template <class Bits>
__device__ __forceinline__ void add_mark(u32& marks, Bits bits, Bits low, Bits high, u32 bit) {
  if (bits < low) marks += 1 << 16;
  if (bits >= low && bits <= high) marks |= bit;
}

// The compiler takes six instructions for these four, and they bound a sieve of several bands.
__device__ __forceinline__ void add_mark(u32& marks, u32 bits, u32 low, u32 high, u32 bit) {
  asm("{ .reg .pred below, inside;"
      "  setp.lt.u32 below, %1, %2; setp.le.and.u32 inside, %1, %3, !below;"
      "  @below add.u32 %0, %0, 65536; @inside or.b32 %0, %0, %4; }"
      : "+r"(marks)
      : "r"(bits), "r"(low), "r"(high), "r"(bit));
}

// Which of a warp's entries are in a band. The whole warp makes each call.
template <class Entry, int Count>
class Sifted {
  using Key = std::conditional_t<sizeof(Entry) == 8, u32, u64>;
  static_assert(Count <= 16);

  const Held<Entry, Count>& held_;
  // How many are below the band, in the high half, and a bit for each that is in it.
  u32 marks_ = 0;
  u32 place_ = 0;
  bool is_empty_;

  template <class Bits>
  __device__ void mark(Bits low, Bits high, int shift) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      add_mark(marks_, Bits(held_.entries[i] >> shift), low, high, 1u << i);
    }
  }

 public:
  // The warp's.
  Tally tally = {};

  __device__ Sifted(const Held<Entry, Count>& held, Entry low, Entry high) : held_(held) {
    // Nearly always a run's indices are all on one side of a bound's. Then keys alone decide, in half the comparisons.
    const u32 first = held.entries[0];
    const u32 last = held.entries[Count - 1];
    const Key low_key = Key(low >> 32) + (first < u32(low));
    const Key high_key = Key(high >> 32) - (last > u32(high));
    const bool keys_decide = u32(low) - first > last - first && u32(high) - first > last - first &&
                             low_key >= Key(low >> 32) && high_key <= Key(high >> 32);
    if (held.is_run && __all_sync(kFullMask, keys_decide)) {
      mark(low_key, high_key, 32);
    } else {
      mark(low, high, 0);
    }
    is_empty_ = __all_sync(kFullMask, marks_ == 0);
    if (is_empty_) return;
    const u32 own = (marks_ & 0xffff0000) + __popc(marks_ & 0xffff);
    const u32 through = warp_inclusive_sum(own);
    const u32 all = shuffle_from(through, kWarp - 1);
    tally = {all >> 16, all & 0xffff};
    place_ = (through - own) & 0xffff;
  }

  // Adds the warp's tally to another, and returns how many that had inside.
  __device__ u32 add_to(Tally& total) const {
    if (is_empty_) return 0;
    u32 before = 0;
    // One instruction for both, which also keeps the compiler from pooling what only one lane adds.
    const bool adds_below = lane_id() == 1;
    if (lane_id() < 2) before = atomicAdd(adds_below ? &total.below : &total.inside, adds_below ? tally.below : tally.inside);
    return shuffle_from(before, 0);
  }

  // In any order.
  __device__ void store(Entry* to) const {
    if (tally.inside == 0) return;
    to += place_;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (marks_ >> i & 1) *to++ = held_.entries[i];
    }
  }
};

}  // namespace upsweep
