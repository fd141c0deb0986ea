// Sorts the groups that are too long for shared memory, a block to a group. The block makes the sweeps that the plan
// left out, over its group alone. It meets the tiles in order, so it keeps each bin's next index and never looks back.
#pragma once

#include "device/radix_finish.cuh"
#include "device/radix_sweep.cuh"

namespace upsweep {

template <class Tuning>
struct OverflowStorage {
  static constexpr int kMostPlaces = sizeof(typename Tuning::Key) - 1;

  SweepStorage<Tuning> sweep;
  u32 bins[kMostPlaces][kBins];  // sizes, and then starts
  bool varies[kMostPlaces];
};

struct RunningBins {
  u64 next;

  // This block wrote the items, so the read-only cache will not do.
  template <class T>
  __device__ static T load(const T* item) {
    return __ldcg(item);
  }

  __device__ void prefetch() const {}
  __device__ void publish(u32) const {}

  __device__ u64 place(u32 bin_size) {
    next += bin_size;
    return next - bin_size;
  }
};

template <class Tuning, class Visit>
__device__ void for_each_tile(Group group, Visit visit) {
#pragma unroll 1
  for (u64 first = group.start; first < group.end; first += Tuning::kTile) {
    visit(SortTile<Tuning>{first, u32(min(group.end - first, u64{Tuning::kTile}))});
  }
}

template <class Tuning, class Encoding>
__device__ void sort_long_group(const FinishParams& params, Group group, OverflowStorage<Tuning>& shared) {
  using Key = typename Tuning::Key;
  static_assert(Tuning::kThreads >= OverflowStorage<Tuning>::kMostPlaces * kWarp);
  const u32 places = params.plan->low_places;
  bool in_spare = params.plan->swept_to_spare;
  const auto buffers = [&](bool spare) { return spare ? params.spare : params.out; };

  // Count the digits of every low place, and place their bins.
  for (u32 i = threadIdx.x; i < places * kBins; i += Tuning::kThreads) shared.bins[i / kBins][i % kBins] = 0;
  __syncthreads();
  for_each_tile<Tuning>(group, [&](const SortTile<Tuning>& tile) {
    const Key* in = static_cast<Key*>(buffers(in_spare).keys) + tile.first + threadIdx.x;
    Key bits[Tuning::kItems];
    tile.for_each_in_stripe([&](int i, u32 offset) { bits[i] = Encoding::bits(__ldcg(in + offset)); });
    for (u32 place = 0; place < places; ++place) {
      tile.for_each_in_stripe([&](int i, u32) { atomicAdd(&shared.bins[place][digit_at(bits[i], place)], 1); });
    }
  });
  __syncthreads();
  if (warp_id() < places) {
    const u32 largest = scan_bins(shared.bins[warp_id()], digit_at(params.flip, warp_id()));
    if (lane_id() == 0) shared.varies[warp_id()] = largest != group.end - group.start;
  }
  __syncthreads();

#pragma unroll 1
  for (u32 place = 0; place < places; ++place) {
    if (!shared.varies[place]) continue;
    RunningBins bins{group.start + shared.bins[place][threadIdx.x % kBins]};
    for_each_tile<Tuning>(group, [&](const SortTile<Tuning>& tile) {
      shared.sweep.ranker.clear();
      sweep_tile<Tuning, Encoding>(buffers(in_spare), buffers(!in_spare), tile, place, bins, shared.sweep);
      __syncthreads();
    });
    in_spare = !in_spare;
  }
  if (in_spare) {
    for_each_tile<Tuning>(group, [&](const SortTile<Tuning>& tile) { tile.copy(params.spare, params.out); });
  }
}

template <class Tuning>
__device__ void sort_overflow(const FinishParams& params, OverflowStorage<Tuning>& shared) {
  const u32 groups = params.plan->long_groups;
  if (groups == 0) return;
  while (true) {
    __syncthreads();
    if (threadIdx.x == 0) shared.sweep.claimed = atomicAdd(&params.plan->claimed_groups, 1);
    __syncthreads();
    if (shared.sweep.claimed >= groups) return;
    const Group group = params.last_groups[params.long_windows[shared.sweep.claimed]];
    if (params.floating) {
      sort_long_group<Tuning, FloatEncoding>(params, group, shared);
    } else {
      sort_long_group<Tuning, IntegerEncoding>(params, group, shared);
    }
  }
}

}  // namespace upsweep
