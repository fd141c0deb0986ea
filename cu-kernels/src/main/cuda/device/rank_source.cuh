// The entries among which some ranks are sought: those of a segment's keys, or a list that a sieve has left of them.
#pragma once

#include "block/rank_team.cuh"
#include "device/radix_key.cuh"

namespace upsweep {

template <class Key, int Threads>
struct RankSource {
  using Entry = EntryOf<Key>;
  static constexpr int kPackItems = 16 / sizeof(Key);
  static constexpr int kPacks = 4;
  static constexpr int kEach = kPacks * kPackItems;
  static constexpr u32 kTileItems = Threads * kEach;

  // The whole vector's, of which the segment's begin at `start`.
  const Key* keys;
  bool floating;
  Key flip;
  u32 start;
  // If not null, it stands in for the segment.
  const Entry* list;
  u32 count;

  static __device__ u32 member() { return threadIdx.x % Threads; }

  __device__ Entry entry(Key order_key, u32 place) const { return Entry(order_key) << 32 | (start + place); }

  // One branch for all the keys, since integers need a fifth of the instructions.
  template <int Count>
  __device__ void encode(Key (&loaded)[Count]) const {
    if (floating) {
#pragma unroll
      for (Key& key : loaded) key = FloatEncoding::bits(key);
    }
#pragma unroll
    for (Key& key : loaded) key ^= flip;
  }

  // Tiles start so many keys before the segment, which aligns their packs.
  __device__ u32 skew() const { return list ? 0 : reinterpret_cast<size_t>(keys + start) / sizeof(Key) % kPackItems; }
  __device__ u32 tile_count() const { return (count + skew() + kTileItems - 1) / kTileItems; }

  // A place that is out of range has no entry.
  template <int Count, class Place>
  __device__ void gather(Entry (&entries)[Count], Place place) const {
    if (list) {
#pragma unroll
      for (int i = 0; i < Count; ++i) entries[i] = place(i) < count ? list[place(i)] : kNoEntry<Entry>;
      return;
    }
    Key loaded[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) loaded[i] = place(i) < count ? __ldg(keys + start + place(i)) : 0;
    encode(loaded);
#pragma unroll
    for (int i = 0; i < Count; ++i) entries[i] = place(i) < count ? entry(loaded[i], place(i)) : kNoEntry<Entry>;
  }

  __device__ Held<Entry, kEach> tile(u32 number) const {
    const u32 first = number * kTileItems - skew();
    Held<Entry, kEach> held;
    held.is_run = !list && first < count && count - first >= kTileItems;
    if (!held.is_run) {
      gather(held.entries, [=](int i) { return first + i * Threads + member(); });
      return held;
    }
    const auto place = [=](int i) { return first + (i / kPackItems * Threads + member()) * kPackItems + i % kPackItems; };
    Key loaded[kEach];
#pragma unroll
    for (int i = 0; i < kEach; i += kPackItems) {
      const uint4 pack = __ldg(reinterpret_cast<const uint4*>(keys + start + first) + i / kPackItems * Threads + member());
      memcpy(loaded + i, &pack, sizeof(pack));
    }
    encode(loaded);
#pragma unroll
    for (int i = 0; i < kEach; ++i) held.entries[i] = entry(loaded[i], place(i));
    return held;
  }

  template <class Visit>
  __device__ void tiles(Visit visit) const {
#pragma unroll 1
    for (u32 number = 0, end = tile_count(); number < end; ++number) visit(tile(number));
  }

  // All the entries if they fit. Otherwise one from a hashed place in every stretch, so that no period lines up.
  template <int Each>
  __device__ Held<Entry, Each> sample() const {
    constexpr u32 kSize = Threads * Each;
    u32 places[Each];
#pragma unroll
    for (int i = 0; i < Each; ++i) {
      const u32 stretch = i * Threads + member();
      u32 hash = (stretch + start + count) * 0x9e3779b9;
      hash = (hash ^ hash >> 15) * 0x85ebca6b;
      places[i] = count <= kSize ? stretch : u32((u64(stretch) * count + __umulhi(hash, count)) / kSize);
    }
    Held<Entry, Each> held;
    gather(held.entries, [&](int i) { return places[i]; });
    return held;
  }
};

}  // namespace upsweep
