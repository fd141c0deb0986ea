// Instances of the skeleton that scans many lines, one for each row of line_scan.kernels.
#include "access/access.cuh"
#include "device/line_scan.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, threads, packs, pack_items, blocks, ...)                                                \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<LineScanParams> call) {             \
    if (call.gate.is_shut()) return;                                                                                 \
    const auto& params = call.params;                                                                                \
    using Parts = __VA_ARGS__;                                                                                       \
    scan_lines<threads, packs * pack_items>(params, Parts::Load(params.operands), Parts::Other(params.operands),     \
                                            Parts::Op<packs>{}, Parts::Store(params.operands));                      \
  }
