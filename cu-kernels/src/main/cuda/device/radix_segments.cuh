// The segments of a radix sort, which all share its launches. Each has bins of its own, and no tile, window or group
// reaches across two. A sort without segments has one.
#pragma once

#include "device/offsets.cuh"
#include "warp/shuffle.cuh"

namespace upsweep {

// One of the tiles or windows into which a segment is cut.
struct Piece {
  u32 segment;
  u32 number;  // within the segment
  u64 first;
  u32 size;  // 0 if the segment has no such piece
};

struct SortSegments {
  u32* starts;  // [count + 1], from 0 to the number of items and never falling; null if there is one segment
  u64 count;

  __device__ u64 start(u32 segment, u64 items) const { return starts ? __ldg(starts + segment) : segment * items; }

  // The last segment that passes a test of its number and its start. The first always does.
  template <class Test>
  __device__ u32 last_where(Test passes) const {
    u32 low = 0;
#pragma unroll 1
    for (u32 high = count; high - low > 1;) {
      const u32 middle = (low + high) / 2;
      (passes(middle, __ldg(starts + middle)) ? low : high) = middle;
    }
    return low;
  }

  // Pieces lie in slots, and segment s has those from start / size + s on. That leaves room for all of them with no
  // sum over the segments, in one more slot for each segment after the first.
  __device__ Piece piece(u32 slot, u32 size, u64 items) const {
    const u32 segment = last_where([&](u32 s, u32 start) { return start / size + s <= slot; });
    const u32 from = start(segment, items);
    const u32 number = slot - (from / size + segment);
    const u64 end = start(segment + 1, items);
    const u64 first = min(from + u64(number) * size, end);
    return {segment, number, first, u32(min(end - first, u64(size)))};
  }
};

struct BoundParams {
  Offsets offsets;
  u64 count;
  SortSegments segments;
};

struct NoStorage {};

// One warp writes the starts. A failure can leave the offsets in any order, so each start is the greatest so far.
template <class Tuning>
__device__ void sort_bound(const BoundParams& params, NoStorage&) {
  static_assert(Tuning::kThreads == kWarp);
  const u64 given = params.offsets.segments.get();
  u32 greatest = 0;
  for (u32 first = 0; first <= params.segments.count; first += kWarp) {
    const u32 segment = first + lane_id();
    u32 start = segment == 0 ? 0 : segment < given ? params.offsets.at(segment, params.count) : params.count;
#pragma unroll
    for (int distance = 1; distance < kWarp; distance *= 2) start = max(start, shuffle_up(start, distance));
    start = max(start, greatest);
    if (segment <= params.segments.count) params.segments.starts[segment] = start;
    greatest = shuffle_from(start, kWarp - 1);
  }
}

}  // namespace upsweep
