// Shortens long segments with the whole card, in rounds of two launches. In `aim`, a block takes a window's band from a
// sample. In `sieve`, all blocks count the entries below each band, and list those in it. A list that turns out to lack
// a wanted rank, or to have too little room, is passed over: a sample that misleads costs time, never the answer.
#pragma once

#include "device/rank_window.cuh"

namespace upsweep {

constexpr int kMostWindows = 8;

// The entries that are left for a window, and its ranks among them. A null list stands for the whole segment.
template <class Entry>
struct Candidates {
  const Entry* list;
  u32 count;
  Ranks ranks;
};

// A window's latest round.
template <class Entry>
struct alignas(128) Sieve {
  Band<Entry> band;
  Candidates<Entry> before;
  // Null if the round is left out.
  Entry* list;
  u32 room;

  __device__ Candidates<Entry> after() const {
    if (!list || !band.tally.holds(before.ranks) || band.tally.inside > room) return before;
    return {list, band.tally.inside, before.ranks.without(band.tally.below)};
  }
};

// The slots that a segment has, or none if it is not sieved. Its sieves are those of the first.
struct Slots {
  u32 first = 0;
  u32 count = 0;

  static __device__ u64 owner(const RankParams& params, u32 slot) {
    const Offsets& segments = params.segments;
    return segments.starts ? segments.segment_at(slot * params.slot_items, 0, segments.segments.get(), params.length.get())
                           : slot;
  }

  __device__ Slots(const RankParams& params, u64 number, const Segment& segment) {
    if (!params.sieves || segment.size <= kMostUnsieved || number >= params.segments.segments.get()) return;
    const u32 items = params.slot_items;
    first = (segment.start + items - 1) / items;
    // Offsets that are out of order could give a slot to two segments.
    if (owner(params, first) == number) count = (segment.start + segment.size + items - 1) / items - first;
  }

  template <class Entry>
  __device__ Sieve<Entry>& sieve(const RankParams& params, u32 window) const {
    static_assert(sizeof(Sieve<Entry>) == 128, "as CudaRank has it");
    return static_cast<Sieve<Entry>*>(params.sieves)[first * params.each + window];
  }
};

// A block for each slot and window.
template <class Key, int Threads, int Each>
__device__ __forceinline__ void rank_aim(const RankParams& params) {
  using Entry = EntryOf<Key>;
  static_assert(Threads * Each <= kMostUnsieved);
  __shared__ Team<Entry, Threads, 4> team;
  const u32 slot = blockIdx.x / u32(params.each);
  const u32 window = blockIdx.x % u32(params.each);
  const u64 number = Slots::owner(params, slot);
  if (number >= params.segments.segments.get()) return;
  const Segment segment(params, number);
  const Slots slots(params, number, segment);
  if (slots.count == 0 || slots.first != slot) return;

  Sieve<Entry>& sieve = slots.sieve<Entry>(params, window);
  Sieve<Entry> next{};
  next.before = params.round != 0
                    ? sieve.after()
                    : Candidates<Entry>{nullptr, segment.size, Window(params, segment, number * params.each + window).ranks};
  if (next.before.count > kMostUnsieved) {
    const auto source = segment.source<Key, Threads>(params, next.before.list, next.before.count);
    next.band = team.guess(source.template sample<Each>(), source.count, next.before.ranks, 4.5f);
    next.band.tally = {};
    next.list = static_cast<Entry*>(params.lists) + (window * params.slots + slot) * params.room;
    next.room = min(slots.count * params.room, u64(segment.size));
  }
  __syncthreads();
  if (threadIdx.x == 0) sieve = next;
}

// Each slot has as many blocks. In the first round a block serves all of a segment's windows with one read, and later
// just one. It gathers their entries in shared memory, since a list's counter could not take an atomic from every warp.
template <class Key, int Threads, int Each>
__device__ __forceinline__ void rank_sieve(const RankParams& params) {
  using Entry = EntryOf<Key>;
  using Source = RankSource<Key, Threads>;
  static_assert(Each == Source::kEach);
  // A band has a twentieth of the entries, or fewer.
  constexpr u32 kTilesToFill = 12;
  struct Stage {
    Entry low;
    Entry high;
    Tally tally;
    // Where the warp that first found no room would have begun.
    u32 end;
    u32 flushed;
    Entry* to;
  };
  __shared__ Entry staged[Source::kTileItems];
  __shared__ Stage stages[kMostWindows];

  const u32 windows = params.round == 0 ? params.each : 1;
  const u32 groups = u32(params.each) / windows;
  const u32 parts = gridDim.x / groups / u32(params.slots);
  const u32 block = blockIdx.x / groups;
  const u64 number = Slots::owner(params, block / parts);
  if (number >= params.segments.segments.get()) return;
  const Segment segment(params, number);
  const Slots slots(params, number, segment);
  if (block / parts - slots.first >= slots.count) return;
  Sieve<Entry>* const sieves = &slots.sieve<Entry>(params, blockIdx.x % groups);
  if (!sieves->list) return;
  const Source source = segment.source<Key, Threads>(params, sieves->before.list, sieves->before.count);

  const u32 room = Source::kTileItems / windows;
  const auto reserve_in_list = [&](u32 window, u32 count) {
    Sieve<Entry>& own = sieves[window];
    const u32 place = atomicAdd(&own.band.tally.inside, count);
    return place + count <= own.room ? own.list + place : nullptr;
  };
  if (threadIdx.x < windows) stages[threadIdx.x] = {sieves[threadIdx.x].band.low, sieves[threadIdx.x].band.high};
  __syncthreads();
  const u32 tiles = source.tile_count();
#pragma unroll 1
  for (u32 tile = block - slots.first * parts; tile < tiles;) {
#pragma unroll 1
    for (u32 filled = windows; filled <= kTilesToFill && tile < tiles; filled += windows, tile += slots.count * parts) {
      const auto held = source.tile(tile);
#pragma unroll 1
      for (u32 window = 0; window < windows; ++window) {
        Stage& stage = stages[window];
        const Sifted sifted(held, stage.low, stage.high);
        const u32 place = sifted.add_to(stage.tally);
        if (place + sifted.tally.inside <= room) {
          sifted.store(staged + window * room + place);
          continue;
        }
        if (lane_id() == 0 && place <= room) stage.end = place;
        Entry* const to = shuffle_from(lane_id() == 0 ? reserve_in_list(window, sifted.tally.inside) : nullptr, 0);
        if (to) sifted.store(to);
      }
    }
    __syncthreads();
    if (threadIdx.x < windows) {
      Stage& stage = stages[threadIdx.x];
      if (stage.tally.below != 0) atomicAdd(&sieves[threadIdx.x].band.tally.below, stage.tally.below);
      stage.flushed = stage.tally.inside <= room ? stage.tally.inside : stage.end;
      stage.to = stage.flushed == 0 ? nullptr : reserve_in_list(threadIdx.x, stage.flushed);
      stage.tally = {};
    }
    __syncthreads();
#pragma unroll 1
    for (u32 window = 0; window < windows; ++window) {
      Entry* const to = stages[window].to;
      const u32 count = to ? stages[window].flushed : 0;
      for (u32 i = threadIdx.x; i < count; i += Threads) to[i] = staged[window * room + i];
    }
    __syncthreads();
  }
}

}  // namespace upsweep
