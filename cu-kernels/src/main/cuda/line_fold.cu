// Instances of the skeleton that scans or reduces many lines, one for each row of line_fold.kernels.
#include "access/access.cuh"
#include "device/line_fold.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, threads, packs, pack_items, blocks, ...)                                                \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<LineFoldParams> call) {             \
    if (call.gate.is_shut()) return;                                                                                 \
    const auto& params = call.params;                                                                                \
    using Parts = __VA_ARGS__;                                                                                       \
    fold_lines<threads, packs * pack_items>(params, Parts::Load(params.operands), Parts::Other(params.operands),     \
                                            Parts::Op<packs>{}, Parts::Store(params.operands));                      \
  }
