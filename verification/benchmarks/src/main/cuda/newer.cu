// The workloads whose best calls came with CCCL 3.2. scripts/build-rival compiles this file with
// those headers if it can get them, and otherwise each row has the best that nvcc's own offer.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>

#define HAS_NEWER_CALLS (CUB_VERSION >= 300200)
#if HAS_NEWER_CALLS
#include <cub/device/device_topk.cuh>
#endif

#include "harness.cuh"

extern const int newer_cub_version = CUB_VERSION;

namespace {

// No form is charged for all that ours gives, which is the indices too, in a stable order.
void top(Run& run) {
  const int k = std::min(1000, run.n);
  const Ints in(run.n, run.input), indices(run.n, "counting"), out(run.n), indices_out(run.n);
  sort_pairs(run, SortMethod::radix, in, indices, out, indices_out);
  const auto answer = [&] { return checksum({out.sum(k), indices_out.sum(k)}); };
#if HAS_NEWER_CALLS
  namespace execution = cuda::execution;
  const cuda::std::execution::env environment{
      cuda::stream_ref{run.stream},
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};
  const Ints unsorted(k), any_indices(k);
  run.time("DeviceTopK", unsorted, [&] {
    CHECK(cub::DeviceTopK::MinPairs(run.scratch, run.bytes, in.data, unsorted.data,
                                    thrust::counting_iterator<int32_t>(0), any_indices.data, run.n,
                                    k, environment));
  }, [&] {
    sort_keys(run, SortMethod::radix, unsorted.data, out.data, k);
    return answer();
  });
  // Beyond this, no sort comes near.
  if (run.n > 1 << 20) return;
#endif
  run.time_sorts(out, [&](SortMethod method) { sort_keys(run, method, in.data, out.data, run.n); },
                 answer);
}

// A last row that is not whole is left out.
template <int length>
void rows(Run& run) {
  const Ints in(run.n, run.input), out(run.n / length);
#if HAS_NEWER_CALLS
  const auto call = [&] {
    CHECK(cub::DeviceSegmentedReduce::Sum(run.scratch, run.bytes, in.data, out.data, out.size,
                                          length, run.stream));
  };
#else
  const Ints offsets(out.size + 1);
  for_each(run, offsets.size, [to = offsets.data] __device__(int i) { to[i] = i * length; });
  const auto call = [&] {
    CHECK(cub::DeviceSegmentedReduce::Sum(run.scratch, run.bytes, in.data, out.data, out.size,
                                          offsets.data, offsets.data + 1, run.stream));
  };
#endif
  run.time("Sum", out, call, [&] { return out.sum(); });
}

const Workloads workloads{
    {"top 1000", top},
    {"segmented reduce, rows of 16", rows<16>},
    {"segmented reduce, rows of 100", rows<100>},
};

}  // namespace
