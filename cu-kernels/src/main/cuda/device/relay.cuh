// The loop of a block that takes tile after tile, and does not stand still while one waits for its prefix.
//
// The block's last two warps, the scouts, do nothing but look back. Meanwhile the other warps, the workers, park that
// tile in shared memory and read the next into registers. So a tile's prefix has a whole turn in which to arrive.
// The scouts take turns, because a total that had to wait for the tile before would hold up all later tiles.
#pragma once

#include "block/tile.cuh"
#include "warp/shuffle.cuh"

namespace upsweep {

constexpr int kScoutThreads = 2 * kWarp;

// One of two barriers, by the turn. Their numbers are constants, or a block would be charged for all sixteen.
template <int First, int Threads>
__device__ __forceinline__ void meet(int turn = 0) {
  if (turn == 0) {
    asm volatile("barrier.sync %0, %1;" ::"n"(First), "n"(Threads) : "memory");
  } else {
    asm volatile("barrier.sync %0, %1;" ::"n"(First + 1), "n"(Threads) : "memory");
  }
}

// A Job has four steps for each tile. What passes between workers and scouts is kept twice, by `turn`.
//   read(tile, turn, held)   workers: load the tile, and leave its totals for the scout
//   look_back(tile, turn)    scout:   turn those into prefixes
//   park(tile, turn, held)   workers: move what they hold to their own warp's shared memory
//   write(tile, turn)        workers: store the results
//
// Tiles are numbered in the order they are claimed, and from its claim to its total a tile waits for no other. So it
// does not matter which blocks are running.
template <class Tiling, class Job>
__device__ __forceinline__ void relay_tiles(u32* counter, u32 tiles, Job& job) {
  constexpr int kWorkers = Tiling::kThreads;
  // One meeting orders the accesses, but racecheck of CUDA 13.0 reports hazards across it unless there are two. The
  // second costs nothing that can be measured on an H200.
  const auto once_read = [](int turn) {
    meet<0, kWorkers + kWarp>(turn);
    meet<0, kWorkers + kWarp>(turn);
  };
  const auto once_placed = [](int turn) { meet<2, kWorkers + kWarp>(turn); };
  __shared__ u32 claimed[2];
  if (blockIdx.x >= tiles) return;

  // The shuffles tell the assembler that a warp's lanes agree, which saves registers and checks for divergence.
  if (const int turn = shuffle_from(warp_id(), 0) - Tiling::kWarps; turn >= 0) {
    while (true) {
      once_read(turn);
      const u32 tile = shuffle_from(claimed[turn], 0);
      if (tile >= tiles) return;
      job.look_back(tile, turn);
      once_placed(turn);
    }
  }

  // Each block's last claim finds no tile, and the last of those wraps the counter to zero for the next launch.
  const auto claim = [=] { return atomicInc(counter, tiles + min(gridDim.x, tiles) - 1); };
  if (threadIdx.x == 0) claimed[0] = claim();
  for (u32 turn = 0, parked = tiles;; turn ^= 1) {
    meet<4, kWorkers>();
    const u32 tile = shuffle_from(claimed[turn], 0);
    typename Job::Held held;
    if (tile < tiles) job.read(tile, turn, held);
    once_read(turn);
    if (parked < tiles) once_placed(turn ^ 1);
    if (parked < tiles) job.write(parked, turn ^ 1);
    // Later tiles wait from a claim to its total, so it is made as late as parking can hide it.
    const u32 next = threadIdx.x == 0 && tile < tiles ? claim() : 0;
    if (tile >= tiles) {
      // The other scout has to be told too.
      if (threadIdx.x == 0) claimed[turn ^ 1] = tile;
      once_read(turn ^ 1);
      return;
    }
    __syncwarp();
    job.park(tile, turn, held);
    parked = tile;
    if (threadIdx.x == 0) claimed[turn ^ 1] = next;
  }
}

}  // namespace upsweep
