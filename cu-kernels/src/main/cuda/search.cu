// Instances of the search skeleton, one for each row of search.kernels.
#include "access/access.cuh"
#include "device/search.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, threads, steps, ...)                                              \
  extern "C" __global__ void __launch_bounds__(threads) name(const Gated<SearchParams> call) { \
    if (call.gate.is_shut()) return;                                                           \
    const auto& params = call.params;                                                          \
    using Parts = __VA_ARGS__;                                                                 \
    search_needles<steps>(params, Parts::Load(params.operands), Parts::Other(params.operands), \
                          Parts::Store(params.operands));                                      \
  }
