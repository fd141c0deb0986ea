// Instances of the merge sort skeleton, one for each row of merge_sort.kernels.
#include "access/access.cuh"
#include "device/merge_sort.cuh"

using namespace upsweep;

#define UPSWEEP_KERNEL(name, bare, threads, items, blocks, ...)                                           \
  extern "C" __global__ void __launch_bounds__(threads, blocks) name(const Gated<MergeSortParams> call) { \
    if (call.gate.is_shut()) return;                                                                      \
    const auto& params = call.params;                                                                     \
    using Parts = __VA_ARGS__;                                                                            \
    using Sort = MergeSort<MergeTiling<threads, items>, bare, Parts::Load, Parts::Order, Parts::Store>;   \
    __shared__ Sort::Storage shared;                                                                      \
    Sort(params, shared).run();                                                                           \
  }
