// The selection of a few consecutive ranks from each segment. rank.kernels lists the instances, and docs/sorting.md
// explains the method.
#include "access/gate.cuh"
#include "device/rank_finish.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, stage, key, threads, items, blocks)                                     \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<RankParams> call) { \
    if (call.gate.is_shut()) return;                                                                 \
    rank_##stage<UnsignedOf<key>, threads, items>(call.params);                                      \
  }
