// Where a merge of four sorted runs stands after some number of items. A thread can find that alone, with few loads,
// or four warps together, with few waits. Whatever the order answers, no run gives more items than it has.
#pragma once

#include "warp/lanes.cuh"

namespace upsweep {

constexpr int kWays = 4;

// How many items each run has given.
struct Split {
  i64 taken[kWays];
};

// Neighbouring runs of `run` items, but `count` in all, of which `diagonal` come before the split.
struct Group {
  u64 first;
  i64 run;
  i64 count;
  i64 diagonal;

  __device__ i64 size(int way) const { return min(max(count - way * run, i64(0)), run); }
};

// Takes items from the runs in strides that halve. Of the runs' next strides, the one that ends first is certain to be
// taken whole while four strides remain. The long strides end at the same places for all threads, so they hit in L2.
template <class T, class Order>
__device__ __forceinline__ Split find_split(const T* runs, const Group& group, Order precedes) {
  Split split{};
  i64 remaining = group.diagonal;
#pragma unroll 1
  for (i64 stride = i64(1) << (63 - __clzll(remaining / kWays | 1)); stride > 0; stride /= 2) {
    T ends[kWays];
    bool fits[kWays];
    const auto end_of = [&](int way) {
      fits[way] = split.taken[way] + stride <= group.size(way);
      return fits[way] ? way * group.run + split.taken[way] + stride - 1 : 0;
    };
#pragma unroll
    for (int way = 0; way < kWays; ++way) ends[way] = runs[end_of(way)];
#pragma unroll 1
    for (; remaining > kWays * (stride - 1); remaining -= stride) {
      int first = 0;
      T least = ends[0];
      bool is_found = fits[0];
#pragma unroll
      for (int way = 1; way < kWays; ++way) {
        if (fits[way] & (!is_found | precedes(ends[way], least))) {
          first = way;
          least = ends[way];
          is_found = true;
        }
      }
      i64 place = 0;
#pragma unroll
      for (int way = 0; way < kWays; ++way) {
        if (way != first) continue;
        split.taken[way] += stride;
        place = end_of(way);
      }
      const T next = runs[place];
#pragma unroll
      for (int way = 0; way < kWays; ++way) ends[way] = way == first ? next : ends[way];
    }
  }
  return split;
}

// Lives in shared memory.
template <class T>
struct SplitSearch {
  T ends[kWays][kWarp];
  int fitting[kWays];
  int taken[kWays];
  Split split;

  // The same search by four warps, one for each run. A lane ranks the end of one stride among all the others, so
  // strides shrink eightfold. It synchronizes the block, whose other warps must be searching runs of the same length.
  template <class Order>
  __device__ __forceinline__ void find(const T* runs, const Group& group, Order precedes) {
    const int way = warp_id() % kWays;
    i64 given = 0;
    i64 remaining = group.diagonal;
#pragma unroll 1
    for (i64 stride = (group.run + kWarp - 1) / kWarp;; stride = (kWays * (stride - 1) + kWarp - 1) / kWarp) {
      const i64 reach = given + (lane_id() + 1) * stride;
      const bool fits = reach <= group.size(way);
      const T end = runs[fits ? way * group.run + reach - 1 : 0];
      const int fit = __popc(warp_ballot(fits));
      ends[way][lane_id()] = end;
      if (lane_id() == 0) fitting[way] = fit;
      __syncthreads();

      const int rank = lane_id() + rank_among_others(end, way, precedes);
      const int strides = __popc(warp_ballot(fits && remaining - rank * stride > kWays * (stride - 1)));
      given += strides * stride;
      if (lane_id() == 0) {
        taken[way] = strides;
        split.taken[way] = given;
      }
      __syncthreads();
      if (stride == 1) return;
#pragma unroll
      for (int other = 0; other < kWays; ++other) remaining -= taken[other] * stride;
    }
  }

 private:
  template <class Order>
  __device__ __forceinline__ int rank_among_others(const T& end, int way, Order precedes) const {
    int before[kWays - 1] = {};
#pragma unroll 1
    for (int step = kWarp; step > 0; step /= 2) {
#pragma unroll
      for (int i = 0; i < kWays - 1; ++i) {
        const bool wins_ties = i < way;
        const int other = wins_ties ? i : i + 1;
        const T probe = ends[other][(before[i] + step - 1) % kWarp];
        const bool is_before = precedes(wins_ties ? end : probe, wins_ties ? probe : end) != wins_ties;
        if (is_before & (before[i] + step <= fitting[other])) before[i] += step;
      }
    }
    return before[0] + before[1] + before[2];
  }
};

}  // namespace upsweep
