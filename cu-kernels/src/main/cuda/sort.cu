// The stable radix sort. An input that fits one block takes one `block` kernel. Any other takes a `plan` kernel and
// then a `sweep` for each byte of the key. A long one also takes `cut`, `finish` and `overflow`, which let the plan
// leave out the low bytes' sweeps. With segments, `bound` comes first. sort.kernels lists the instances, and
// docs/sorting.md explains the method.
#include "access/gate.cuh"
#include "block/radix_block_sort.cuh"
#include "device/radix_finish.cuh"
#include "device/radix_overflow.cuh"
#include "device/radix_plan.cuh"
#include "device/radix_sweep.cuh"

namespace upsweep {

template <int KeyBytes, int PayloadBytes, int Threads, int Items, int Window, int Bins, int Run,
          int PrefetchTiles>
struct SortTuning {
  using Key = UnsignedOf<KeyBytes>;
  using Payload = UnsignedOf<PayloadBytes>;
  static constexpr bool kHasPayload = PayloadBytes != 0;
  static constexpr int kThreads = Threads;
  static constexpr int kItems = Items;
  static constexpr int kTile = Threads * Items;
  static constexpr int kWindow = Window;
  static constexpr int kBinsPerThread = Bins;
  static constexpr int kRun = Run;
  static constexpr int kPrefetchTiles = PrefetchTiles;
};

namespace sort_params {
using block = BlockSortParams;
using bound = BoundParams;
using plan = PlanParams;
using sweep = SweepParams;
using cut = FinishParams;
using finish = FinishParams;
using overflow = FinishParams;
}  // namespace sort_params

// Becomes the storage type that a stage asks for, once the table is seen to reserve enough.
template <int Bytes>
struct DynamicShared {
  template <class Storage>
  __device__ operator Storage&() const {
    static_assert(sizeof(Storage) <= Bytes, "the `shared` column is too small");
    extern __shared__ uint4 dynamic_shared[];
    return *reinterpret_cast<Storage*>(dynamic_shared);
  }
};

}  // namespace upsweep

// The parameters are copied, since nvcc 13.0 never finishes a `plan` kernel that refers to them in place.
#define UPSWEEP_KERNEL(name, stage, key, payload, threads, items, blocks, window, bins, run, prefetch, shared) \
  extern "C" __global__ void __launch_bounds__(threads, blocks)                                                \
      name(const upsweep::Gated<upsweep::sort_params::stage> call) {                                           \
    if (call.gate.is_shut()) return;                                                                           \
    const auto params = call.params;                                                                           \
    using Tuning = upsweep::SortTuning<key, payload, threads, items, window, bins, run, prefetch>;             \
    upsweep::sort_##stage<Tuning>(params, upsweep::DynamicShared<shared>{});                                   \
  }
