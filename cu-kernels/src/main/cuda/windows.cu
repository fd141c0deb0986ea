// Instances of the skeleton that reduces windows, one for each row of windows.kernels.
#include "access/access.cuh"
#include "device/windows.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, threads, packs, pack_items, blocks, ...)                                     \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<WindowsParams> call) {   \
    if (call.gate.is_shut()) return;                                                                      \
    const auto& params = call.params;                                                                     \
    using Parts = __VA_ARGS__;                                                                            \
    reduce_windows<Tiling<threads, packs, pack_items>>(params, Parts::Load(params.operands),              \
                                                       Parts::Other(params.operands), Parts::Op<packs>{}, \
                                                       Parts::Store(params.operands));                    \
  }
