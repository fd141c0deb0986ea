// Instances of the skeleton for actions that update atomically, one for each row of updates.kernels.
#include "access/access.cuh"
#include "device/updates.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, threads, packs, pack_items, ...)                                     \
  extern "C" __global__ void __launch_bounds__(threads) name(const Gated<TransformParams> call) { \
    if (call.gate.is_shut()) return;                                                              \
    const auto& params = call.params;                                                             \
    update_tiles<Tiling<threads, packs, pack_items>>(params, __VA_ARGS__::Move(params.operands)); \
  }
