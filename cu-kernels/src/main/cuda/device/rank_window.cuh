// What the selection's kernels are asked for. A window is some consecutive ranks of one segment.
#pragma once

#include "device/offsets.cuh"
#include "device/rank_source.cuh"

namespace upsweep {

// One block finishes this many entries in less time than another sieve takes.
constexpr u32 kMostUnsieved = 16384;

struct RankParams {
  // Fewer than 2^31, which sort as device/radix_key.cuh says.
  const void* keys;
  u64 floating;
  u64 flip;
  Length length;
  Offsets segments;
  // The windows of a segment, and the first rank of each, counted from the vector's start. Null for each segment's best.
  u64 each;
  const u64* firsts;
  // Where each window's results go, which also says how wide it is.
  Offsets places;
  Length results;
  u64 widest;
  u64* indices;
  // May be null.
  void* keys_out;
  // Warps finish the segments that are shorter than this, and blocks the others.
  u64 warp_limit;
  // Null if no segment is sieved. A slot has one for each window.
  void* sieves;
  // Slot s belongs to the segment that has item s * slot_items.
  u64 slots;
  u64 slot_items;
  // This round's lists have `room` entries for each slot and window.
  u64 round;
  void* lists;
  u64 room;
};

struct Segment {
  u32 start;
  u32 size;

  __device__ Segment(const RankParams& params, u64 number) {
    const u64 length = params.length.get();
    start = params.segments.at(number, length);
    size = max(u32(params.segments.at(number + 1, length)), start) - start;
  }

  template <class Key, int Threads>
  __device__ RankSource<Key, Threads> source(const RankParams& params, const EntryOf<Key>* list, u32 count) const {
    return {static_cast<const Key*>(params.keys), params.floating != 0, Key(params.flip), start, list, count};
  }
};

struct Window {
  u64 place;
  u32 width;
  // How many of its ranks the segment has. If none, `ranks` is any one rank.
  u32 found;
  Ranks ranks;

  __device__ Window(const RankParams& params, const Segment& segment, u64 number) {
    const u64 results = params.results.get();
    place = params.places.at(number, results);
    width = min(max(params.places.at(number + 1, results), place) - place, params.widest);
    const u64 first = params.firsts ? params.firsts[number] - segment.start : 0;
    found = first < segment.size ? min(width, segment.size - u32(first)) : 0;
    ranks = found == 0 ? Ranks{0, 0} : Ranks{u32(first), u32(first) + found - 1};
  }
};

}  // namespace upsweep
