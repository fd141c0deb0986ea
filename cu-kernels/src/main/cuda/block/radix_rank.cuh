// Stable ranking of a tile by one digit: a counting sort with a row of counters for each warp.
// Every item is counted, the counters are scanned into first slots, and then every item takes its
// slot. Counting first costs a shared atomic an item, but the tile's totals are known early and no
// rank waits in a register.
//
// Input order is by warp, then by call to rank(), then by lane.
#pragma once

#include "warp/radix_match.cuh"
#include "warp/scan.cuh"

namespace upsweep {

// The first kBins threads each look after the bin of their own index.
__device__ inline bool owns_bin() { return threadIdx.x < kBins; }

// Lives in shared memory. Every thread of the block calls each method, in the order given here.
template <int Threads>
class DigitRanker {
  static_assert(Threads >= kBins && Threads % kWarp == 0);
  static constexpr int kWarps = Threads / kWarp;
  static constexpr int kOwnerWarps = kBins / kWarp;

  alignas(16) u32 counters[kWarps][kBins];
  alignas(16) u32 owner_totals[kOwnerWarps];

 public:
  __device__ void clear() {
    uint4* row = reinterpret_cast<uint4*>(counters[warp_id()]);
#pragma unroll
    for (int i = 0; i < kBins / 4; i += kWarp) row[i + lane_id()] = uint4{};
    __syncwarp();
  }

  __device__ void count(u32 digit) { atomicAdd(&counters[warp_id()][digit], 1); }

  // The number of items in this thread's bin. Synchronizes the block.
  __device__ u32 bin_size() {
    __syncthreads();
    u32 size = 0;
    if (owns_bin()) {
#pragma unroll
      for (int warp = 0; warp < kWarps; ++warp) size += counters[warp][threadIdx.x];
    }
    return size;
  }

  // The first slot of this thread's bin. Synchronizes the block.
  __device__ u32 place_bins(u32 bin_size) {
    u32 start = 0;
    if (owns_bin()) {
      start = warp_inclusive_sum(bin_size) - bin_size;
      if (lane_id() == kWarp - 1) owner_totals[warp_id()] = start + bin_size;
    }
    __syncthreads();
    if (owns_bin()) {
#pragma unroll
      for (int warp = 0; warp < kOwnerWarps - 1; ++warp) {
        if (warp < warp_id()) start += owner_totals[warp];
      }
      u32 slot = start;
#pragma unroll
      for (int warp = 0; warp < kWarps; ++warp) {
        const u32 size = counters[warp][threadIdx.x];
        counters[warp][threadIdx.x] = slot;
        slot += size;
      }
    }
    __syncthreads();
    return start;
  }

  // The slot of this thread's next item.
  template <class Bits = KnownBits>
  __device__ u32 rank(u32 digit, Bits bits = {}) {
    u32& next_slot = counters[warp_id()][digit];
    const u32 peers = warp_match_digit(digit, bits);
    const u32 lower_lanes = (1u << lane_id()) - 1;
    const u32 slot = next_slot + __popc(peers & lower_lanes);
    const bool is_last_peer = (peers & (~lower_lanes << 1)) == 0;
    __syncwarp();
    if (is_last_peer) next_slot = slot + 1;
    __syncwarp();
    return slot;
  }
};

}  // namespace upsweep
