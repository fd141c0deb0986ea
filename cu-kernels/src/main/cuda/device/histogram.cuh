// Counts samples in bins. A block counts many tiles in shared memory, and adds its counts to the result at the end.
// Bins that do not fit there are cut into slices, and each slice has its own blocks, which read all of the samples.
// Where that would read too often, shared memory holds the first bins that a block meets, among which are the hot
// ones, and the others are counted in the result itself.
#pragma once

#include "device/search.cuh"

namespace upsweep {

constexpr u32 kNoBin = ~0u;

struct HistogramParams {
  Operands operands;
  Length length;
  Length bins;
  // Cleared.
  u64* counts;
  // How many counts a block keeps in shared memory.
  u64 slots;
  // Divides the grid. If it is 0, each slot has a second word that names its bin.
  u64 slices;
};

// Samples and edges are order keys. The searches go in step, so that their loads overlap.
template <class Key, int Count, class Edges>
__device__ __forceinline__ void find_bins(const Key (&samples)[Count], const Edges& edges, u32 bins, u32 (&found)[Count]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) found[i] = 0;
#pragma unroll 1
  for (u32 left = bins + 1; left > 1; left -= left / 2) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (precedes(edges.one(found[i] + left / 2), samples[i], true)) found[i] += left / 2;
    }
  }
  const Key lowest = edges.one(0);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (precedes(samples[i], lowest, false)) found[i] = bins;
  }
}

template <bool Full, bool HasEdges, class Tiling, class Load, class Edges, class Count>
__device__ __forceinline__ void count_samples(const Tile<Tiling>& tile, const Load& load, const Edges& edges, u32 bins,
                                              Count count) {
  typename Load::Item samples[Tiling::kPacks][Tiling::kPackItems];
  load.template tile<Full>(tile.thread_first(), tile.thread_valid(), samples);
#pragma unroll
  for (int p = 0; p < Tiling::kPacks; ++p) {
    u32 found[Tiling::kPackItems];
    if constexpr (HasEdges) find_bins(samples[p], edges, bins, found);
#pragma unroll
    for (int i = 0; i < Tiling::kPackItems; ++i) {
      const bool is_real = Full || p * Tiling::kRowItems + i < tile.thread_valid();
      count(!is_real ? bins : HasEdges ? found[i] : samples[p][i].word[0]);
    }
  }
}

template <class Tiling, bool HasEdges, class Load, class Edges>
__device__ __forceinline__ void count_tiles(const HistogramParams& params, Load load, Edges edges) {
  extern __shared__ u32 counts[];
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  const u32 bins = params.bins.get();
  const bool is_sliced = params.slices != 0;
  const u32 slices = max(u32(params.slices), 1u);
  const u32 first_bin = blockIdx.x % slices * u32(params.slots);
  if (first_bin >= bins) return;
  const u32 slots = is_sliced ? min(u32(params.slots), bins - first_bin) : u32(params.slots);
  u32* const owners = counts + slots;
  const auto count_in_slice = [&](u32 bin) {
    if (bin - first_bin < slots) atomicAdd(counts + (bin - first_bin), 1);
  };
  const auto count_anywhere = [&](u32 bin) {
    if (is_sliced) return count_in_slice(bin);
    const u32 peers = __match_any_sync(kFullMask, bin);
    if (bin >= bins || lane_id() != __ffs(peers) - 1) return;
    const u32 slot = __umulhi(bin * 0x9e3779b9u, slots);
    const u32 owner = atomicCAS(owners + slot, kNoBin, bin);
    if (owner == kNoBin || owner == bin) {
      atomicAdd(counts + slot, __popc(peers));
    } else {
      atomicAdd(params.counts + bin, u64(__popc(peers)));
    }
  };

  for (u32 slot = threadIdx.x; slot < slots; slot += Tiling::kThreads) {
    counts[slot] = 0;
    if (!is_sliced) owners[slot] = kNoBin;
  }
  __syncthreads();
  const u32 step = gridDim.x / slices;
#pragma unroll 1
  for (u32 number = blockIdx.x / slices; number < tiles; number += step) {
    const Tile<Tiling> tile(number, length);
    if (tile.is_full() && is_sliced) {
      count_samples<true, HasEdges>(tile, load, edges, bins, count_in_slice);
    } else {
      count_samples<false, HasEdges>(tile, load, edges, bins, count_anywhere);
    }
  }
  __syncthreads();
  for (u32 slot = threadIdx.x; slot < slots; slot += Tiling::kThreads) {
    if (counts[slot] != 0) atomicAdd(params.counts + (is_sliced ? first_bin + slot : owners[slot]), u64(counts[slot]));
  }
}

}  // namespace upsweep
