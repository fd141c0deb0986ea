// Counts samples in bins. A block counts many tiles in shared memory, and adds its counts to the result at the end.
// Bins that do not fit there are counted in the result itself, with one atomic for all of a warp's equal samples.
#pragma once

#include "device/search.cuh"

namespace upsweep {

constexpr u32 kSharedBins = 11 * 1024;

struct HistogramParams {
  Operands operands;
  Length length;
  Length bins;
  // Cleared.
  u64* counts;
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
  __shared__ u32 counts[kSharedBins];
  const u64 length = params.length.get();
  const u32 tiles = tile_count<Tiling>(length);
  const u32 bins = params.bins.get();
  if (bins == 0) return;
  const u32 shared_bins = bins <= kSharedBins ? bins : 0;
  const auto count_in_block = [&](u32 bin) {
    if (bin < bins) atomicAdd(counts + bin, 1);
  };
  const auto count_anywhere = [&](u32 bin) {
    if (shared_bins != 0) return count_in_block(bin);
    const u32 peers = __match_any_sync(kFullMask, bin);
    if (bin < bins && lane_id() == __ffs(peers) - 1) atomicAdd(params.counts + bin, u64(__popc(peers)));
  };

  for (u32 bin = threadIdx.x; bin < shared_bins; bin += Tiling::kThreads) counts[bin] = 0;
  __syncthreads();
#pragma unroll 1
  for (u32 number = blockIdx.x; number < tiles; number += gridDim.x) {
    const Tile<Tiling> tile(number, length);
    if (tile.is_full() && shared_bins != 0) {
      count_samples<true, HasEdges>(tile, load, edges, bins, count_in_block);
    } else {
      count_samples<false, HasEdges>(tile, load, edges, bins, count_anywhere);
    }
  }
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < shared_bins; bin += Tiling::kThreads) {
    if (counts[bin] != 0) atomicAdd(params.counts + bin, u64(counts[bin]));
  }
}

}  // namespace upsweep
