// A thread's place in its warp and block, votes and barriers. They work in blocks of any shape.
//
// A logical warp is `width` consecutive lanes, a power of two up to 32. All of its lanes must make a vote, a barrier or
// a shuffle together, while the other logical warps need not. Results are those of Java's Warp class.
#pragma once

#include "common.cuh"

namespace upsweep {

// The number of a block's thread, with x changing fastest.
__device__ __forceinline__ int row_major_thread_id() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ int lane_id(int width) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane & (width - 1);
}

// The number of the logical warp in its block.
__device__ __forceinline__ int warp_id(int width) { return u32(row_major_thread_id()) / u32(width); }

// Where the logical warp starts, among the 32 lanes of its hardware warp.
__device__ __forceinline__ int first_lane(int width) { return width == kWarp ? 0 : lane_id(kWarp) & -width; }

// A bit for each lane of a logical warp, lane 0's the lowest. The four masks and the ballot below are parts of this.
__device__ __forceinline__ u32 all_lanes(int width) { return kFullMask >> (kWarp - width); }

// The lanes of the logical warp, among the 32 of its hardware warp.
__device__ __forceinline__ u32 member_mask(int width) { return all_lanes(width) << first_lane(width); }

__device__ __forceinline__ u32 lanes_below(int width = kWarp) {
  u32 lanes;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes >> first_lane(width);
}

__device__ __forceinline__ u32 lanes_up_to(int width = kWarp) {
  u32 lanes;
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(lanes));
  return lanes >> first_lane(width);
}

__device__ __forceinline__ u32 lanes_above(int width = kWarp) { return all_lanes(width) & ~lanes_up_to(width); }

__device__ __forceinline__ u32 lanes_from(int width = kWarp) { return all_lanes(width) & ~lanes_below(width); }

__device__ __forceinline__ u32 warp_ballot(bool flag, int width = kWarp) {
  return (__ballot_sync(member_mask(width), flag) >> first_lane(width)) & all_lanes(width);
}

// Votes by way of the ballot where a hardware warp holds several, so that none can see another's flags.
__device__ __forceinline__ bool warp_any(bool flag, int width = kWarp) {
  return width == kWarp ? __any_sync(kFullMask, flag) != 0 : warp_ballot(flag, width) != 0;
}

__device__ __forceinline__ bool warp_all(bool flag, int width = kWarp) {
  return width == kWarp ? __all_sync(kFullMask, flag) != 0 : warp_ballot(!flag, width) == 0;
}

// After a barrier, its threads see what each other stored before it.
__device__ __forceinline__ void warp_barrier(int width = kWarp) { __syncwarp(member_mask(width)); }

__device__ __forceinline__ void block_barrier() { __syncthreads(); }

__device__ __forceinline__ bool block_barrier_any(bool flag) { return __syncthreads_or(flag); }

__device__ __forceinline__ bool block_barrier_all(bool flag) { return __syncthreads_and(flag); }

// Ends the thread, from any depth of calls.
__device__ __forceinline__ void exit_thread() { asm volatile("exit;" ::: "memory"); }

// Ends the kernel with an error, after which the process cannot use the GPU.
__device__ __forceinline__ void trap_kernel() { __trap(); }

}  // namespace upsweep
