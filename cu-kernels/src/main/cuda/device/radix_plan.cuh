// The first kernel of a sort reads the keys once and counts the digits of every place. Its last
// block then plans the passes, so the host can queue one launch a place without knowing which of
// them have work to do. If a sample shows that the high places split the keys into small groups,
// only those places are swept, and radix_finish.cuh does the rest.
#pragma once

#include "block/radix_interpolate.cuh"
#include "block/radix_rank.cuh"
#include "device/radix_sample.cuh"
#include "device/radix_segments.cuh"
#include "device/radix_tile.cuh"

namespace upsweep {

enum class PassAction : u32 { kSkip, kCopy, kSweep };

// What the launches for one place do. The host only reserves its bytes, zeroed.
struct alignas(16) Pass {
  SortBuffers from;
  SortBuffers to;
  PassAction action;
  u32 earlier_sweeps;
};
static_assert(sizeof(Pass) == 48, "SortControl.PASS_BYTES");

// What the kernels after the sweeps do, and have done. The host only reserves its bytes, zeroed.
struct FinishPlan {
  u32 low_places;  // left unswept; 0 if the sweeps do everything
  u32 swept_to_spare;
  u32 long_groups;
  u32 claimed_groups;
  u32 sorted_by_digits;  // stretches that interpolation gave up on; only tests read it
  u32 fitting;           // a bit for each number of low places whose groups seem to fit
  u32 crowded;           // whether many keys seem to agree in all but the lowest place
};
static_assert(sizeof(FinishPlan) == 28, "SortControl.FINISH_BYTES");

struct PlanParams {
  SortBuffers in;
  SortBuffers out;
  SortBuffers spare;
  u64 count;
  u64 floating;
  u64 flip;
  u64* bins;             // [segment][place][bin], zeroed; ends as the output index at which each bin starts
  Pass* passes;          // [place], zeroed
  u32* finished_blocks;  // zeroed
  FinishPlan* finish;    // zeroed
  u64 group_capacity;    // the most items that a block can finish; 0 if no finish is queued
  SortSegments segments;
  u32* tallies;  // with several segments: the largest bins, the varying places, and each one's counted keys; zeroed
};

// Each lane counts in a column, and so a bank, of its own: no distribution of keys makes two lanes
// collide. A column serves one place, so the lanes take turns: each counts every place of its keys,
// but starts at a different one.
using DigitColumns = u32[kBins][kWarp];

template <class Tuning, class Encoding>
__device__ void count_digits(const void* keys, u64 first, u64 end, DigitColumns& columns) {
  using Key = typename Tuning::Key;
  constexpr u32 kPlaces = sizeof(Key);
  const auto count_key = [&](Key key) {
    const Key bits = Encoding::bits(key);
#pragma unroll
    for (u32 turn = 0; turn < kPlaces; ++turn) {
      const u32 column = lane_id() ^ turn;
      atomicAdd(&columns[digit_at(bits, column % kPlaces)][column], 1);
    }
  };

#pragma unroll 1
  for (; first < end; first += Tuning::kTile) {
    const SortTile<Tuning> tile{first, u32(min(end - first, u64{Tuning::kTile}))};
    const Key* mine = static_cast<const Key*>(keys) + first + threadIdx.x;
    Key items[Tuning::kItems] = {};
    tile.for_each_in_stripe([&](int i, u32 offset) { items[i] = __ldg(mine + offset); });
    tile.for_each_in_stripe([&](int i, u32) { count_key(items[i]); });
  }
}

template <class Tuning>
__device__ void add_to_bins(const DigitColumns& columns, u64* bins) {
  constexpr u32 kPlaces = sizeof(typename Tuning::Key);
  for (u32 i = threadIdx.x; i < kPlaces * kBins; i += Tuning::kThreads) {
    const u32 place = i / kBins;
    const u32 bin = i % kBins;
    u64 size = 0;
#pragma unroll
    for (u32 column = 0; column < kWarp; column += kPlaces) {
      size += columns[bin][(column + bin * kPlaces + place) % kWarp];
    }
    if (size != 0) atomicAdd(bins + i, size);
  }
}

// True in the one block that completes a total, and so sees what the others wrote before they added their parts.
__device__ inline bool completes(u32* sum, u32 part, u32 total) {
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicAdd(sum, part) + part == total;
    __threadfence();
  }
  return __syncthreads_or(last);
}

// One warp turns a place's bin sizes into bin starts, and returns the largest size.
template <class Count>
__device__ Count scan_bins(volatile Count* bins, u32 flip, Count origin = 0) {
  constexpr int kBinsPerLane = kBins / kWarp;
  const u32 first = lane_id() * kBinsPerLane;
  Count sizes[kBinsPerLane];
  Count total = 0;
  Count largest = 0;
#pragma unroll
  for (int i = 0; i < kBinsPerLane; ++i) {
    sizes[i] = bins[(first + i) ^ flip];
    total += sizes[i];
    largest = max(largest, sizes[i]);
  }
  Count start = origin + warp_inclusive_sum(total) - total;
#pragma unroll
  for (int i = 0; i < kBinsPerLane; ++i) {
    bins[(first + i) ^ flip] = start;
    start += sizes[i];
  }
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    largest = max(largest, __shfl_xor_sync(kFullMask, largest, distance));
  }
  return largest;
}

// The most places that can be left to the finish, or 0. A sample can be fooled, but no group is longer than the largest
// bin of a swept place, and that bounds what one block may be left with. It also ensures that some place is swept.
template <int Places>
__device__ u32 choose_low_places(const PlanParams& params, const u64 (&largest_bins)[Places], u32 varying) {
  const u32 fitting = __ldcg(&params.finish->fitting);
  const u64 longest_allowed = min(params.count / 100, u64{1} << 31);
  // Finishing costs about one sweep, so it must save two. With crowds, which it sorts by digits, it must save three.
  const u32 fewest_saved = __ldcg(&params.finish->crowded) ? 3 : 2;
  bool bounded = false;
  for (u32 low = Places - 1; __popc(varying & ((1 << low) - 1)) >= fewest_saved; --low) {
    bounded |= (varying >> low & 1) && largest_bins[low] <= longest_allowed;
    if (bounded && (fitting >> low & 1)) return low;
  }
  return 0;
}

// Moves alternate between the output and the spare buffers, and end in the output. A sweep cannot
// write where it reads, so an odd number of them in place needs one more move, as does an input
// that needs no sweep and is not yet in the output. Either way some place is idle, and it copies.
// A finish reads from either buffer, so then the moves just start with the spare.
template <int Places>
__device__ void plan_passes(const PlanParams& params, const u64 (&largest_bins)[Places], const bool (&varies)[Places]) {
  static_assert(Places % 2 == 0);
  u32 varying = 0;
  for (int place = 0; place < Places; ++place) varying |= u32(varies[place]) << place;
  const u32 low_places = choose_low_places(params, largest_bins, varying);
  const u32 swept = varying >> low_places << low_places;
  const u32 sweeps = __popc(swept);
  params.finish->low_places = low_places;
  params.finish->swept_to_spare = sweeps % 2;

  const bool keys_in_place = params.in.keys == params.out.keys;
  const bool payload_in_place = params.in.payload == params.out.payload;
  const bool has_payload = params.out.payload != nullptr;
  const bool all_in_place = keys_in_place && payload_in_place;
  const bool any_in_place = keys_in_place || (has_payload && payload_in_place);
  bool needs_copy = low_places == 0 && (sweeps == 0 ? !all_in_place : any_in_place && sweeps % 2 == 1);

  bool to_spare = low_places != 0 || (sweeps + needs_copy) % 2 == 0;
  u32 earlier_sweeps = 0;
  SortBuffers from = params.in;
  for (int place = 0; place < Places; ++place) {
    const bool is_swept = swept >> place & 1;
    if (!is_swept && !needs_copy) continue;
    const SortBuffers to = to_spare ? params.spare : params.out;
    params.passes[place] = {from, to, is_swept ? PassAction::kSweep : PassAction::kCopy, earlier_sweeps};
    earlier_sweeps += is_swept;
    needs_copy &= is_swept;
    to_spare = !to_spare;
    from = to;
  }
}

template <class Tuning>
struct PlanStorage {
  union {
    SampleStorage sample;
    DigitColumns columns;
  };
  u64 largest_bins[sizeof(typename Tuning::Key)];
  bool varies[sizeof(typename Tuning::Key)];  // within some segment
};

// A warp to a place.
template <class Tuning>
__device__ void place_bins(const PlanParams& params, u32 segment, u64 start, u64 length, PlanStorage<Tuning>& shared) {
  constexpr u32 kPlaces = sizeof(typename Tuning::Key);
  static_assert(Tuning::kThreads >= kPlaces * kWarp);
  const u32 place = warp_id();
  if (place >= kPlaces) return;
  const u64 largest = scan_bins(params.bins + (segment * kPlaces + place) * kBins, digit_at(params.flip, place), start);
  if (lane_id() != 0) return;
  if (params.segments.count == 1) {
    shared.largest_bins[place] = largest;
    shared.varies[place] = largest != length;
  } else {
    atomicMax(params.tallies + place, u32(largest));
    if (largest != length) atomicOr(params.tallies + kPlaces, 1 << place);
  }
}

template <class Tuning>
__device__ void sort_plan(const PlanParams& params, PlanStorage<Tuning>& shared) {
  using Key = typename Tuning::Key;
  constexpr int kPlaces = sizeof(Key);

  // The last blocks, which have the fewest keys to count, each try one number of low places.
  const u32 low_places = gridDim.x - blockIdx.x;
  if (params.group_capacity != 0 && low_places < kPlaces) {
    const KeyOrder<Key> order(params.floating, params.flip);
    const GroupLengths lengths =
        sample_groups<Tuning::kThreads>(global<Key>(params.in.keys), params.count, order, low_places, shared.sample);
    if (threadIdx.x == 0) {
      const bool fit = max(lengths.greatest_mean, lengths.reached) <= params.group_capacity;
      atomicOr(&params.finish->fitting, u32(fit) << low_places);
      if (low_places == 1) params.finish->crowded = lengths.least_mean > kCrowd / 2;
    }
  }

  // Count this block's share of the keys, a segment at a time.
  const SortSegments segments = params.segments;
  const u64 share = u64(u32((params.count - 1) / Tuning::kTile) / gridDim.x + 1) * Tuning::kTile;
  const u64 share_end = min((blockIdx.x + 1) * share, params.count);
#pragma unroll 1
  for (u64 first = blockIdx.x * share; first < share_end;) {
    const u32 segment = segments.last_where([&](u32, u32 start) { return start <= first; });
    const u64 start = segments.start(segment, params.count);
    const u64 length = segments.start(segment + 1, params.count) - start;
    const u64 end = min(share_end, start + length);
    for (u32 bin = warp_id(); bin < kBins; bin += Tuning::kThreads / kWarp) {
      shared.columns[bin][lane_id()] = 0;
    }
    __syncthreads();
    if (params.floating) {
      count_digits<Tuning, FloatEncoding>(params.in.keys, first, end, shared.columns);
    } else {
      count_digits<Tuning, IntegerEncoding>(params.in.keys, first, end, shared.columns);
    }
    __syncthreads();
    add_to_bins<Tuning>(shared.columns, params.bins + segment * kPlaces * kBins);
    if (segments.count > 1 && completes(params.tallies + kPlaces + 1 + segment, end - first, length)) {
      place_bins(params, segment, start, length, shared);
    }
    first = end;
  }
  if (!completes(params.finished_blocks, 1, gridDim.x)) return;

  // Route the passes. One segment's bins wait until here, which spares it a round of fences.
  if (segments.count == 1) {
    place_bins(params, 0, 0, params.count, shared);
  } else if (threadIdx.x < kPlaces) {
    shared.largest_bins[threadIdx.x] = __ldcg(params.tallies + threadIdx.x);
    shared.varies[threadIdx.x] = __ldcg(params.tallies + kPlaces) >> threadIdx.x & 1;
  }
  __syncthreads();
  if (threadIdx.x == 0) plan_passes(params, shared.largest_bins, shared.varies);
}

}  // namespace upsweep
