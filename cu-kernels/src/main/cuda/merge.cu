// Instances of the merge skeleton, one for each row of merge.kernels.
#include "access/access.cuh"
#include "device/merge.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, sets, threads, items, ahead, blocks, ...)                                \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<MergeParams> call) { \
    if (call.gate.is_shut()) return;                                                                  \
    const auto& params = call.params;                                                                 \
    using Parts = __VA_ARGS__;                                                                        \
    merge_tiles<MergeTiling<threads, items, ahead % 2 == 0>, sets, ahead>(params, Parts::Load(params.operands),       \
                                                   Parts::Other(params.operands), Parts::Order{},     \
                                                   Parts::Store(params.operands));                    \
  }
