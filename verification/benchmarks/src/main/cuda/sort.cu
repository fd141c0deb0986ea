// Sorts of whole vectors.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/functional>

#include "harness.cuh"

template <class Key>
void sort_keys(Run& run, SortMethod method, const Key* in, Key* out, int n, int bits) {
  if (method == SortMethod::radix) {
    CHECK(cub::DeviceRadixSort::SortKeys(run.scratch, run.bytes, in, out, n, 0, bits, run.stream));
  } else {
    CHECK(cub::DeviceMergeSort::StableSortKeysCopy(
        run.scratch, run.bytes, const_cast<Key*>(in), out, n, cuda::std::less<Key>{}, run.stream));
  }
}

template <class Key>
void sort_pairs(Run& run, SortMethod method, const Buffer<Key>& keys, const Ints& values,
                const Buffer<Key>& keys_out, const Ints& values_out, int bits) {
  if (method == SortMethod::radix) {
    CHECK(cub::DeviceRadixSort::SortPairs(run.scratch, run.bytes, keys.data, keys_out.data,
                                          values.data, values_out.data, run.n, 0, bits,
                                          run.stream));
  } else {
    CHECK(cub::DeviceMergeSort::SortPairsCopy(run.scratch, run.bytes, keys.data, values.data,
                                              keys_out.data, values_out.data, run.n,
                                              cuda::std::less<Key>{}, run.stream));
  }
}

template void sort_keys(Run&, SortMethod, const int32_t*, int32_t*, int, int);
template void sort_pairs(Run&, SortMethod, const Ints&, const Ints&, const Ints&, const Ints&, int);
template void sort_pairs(Run&, SortMethod, const Buffer<int64_t>&, const Ints&,
                         const Buffer<int64_t>&, const Ints&, int);

namespace {

// The input is made as Bits, and sorted as Key.
template <class Bits, class Key = Bits, int bits = 8 * sizeof(Key)>
void keys(Run& run) {
  const Buffer<Bits> in(run.n, run.input);
  const Buffer<Key> out(run.n);
  run.time_sorts(out, [&](SortMethod method) {
    sort_keys(run, method, static_cast<const Key*>(in.address), out.data, run.n, bits);
  }, [&] { return out.sum(); });
}

template <class Key>
void pairs(Run& run) {
  const Buffer<Key> in(run.n, run.input), out(run.n);
  const Ints values(run.n, "counting"), values_out(run.n);
  run.time_sorts(values_out,
                 [&](SortMethod method) { sort_pairs(run, method, in, values, out, values_out); },
                 [&] { return checksum({out.sum(), values_out.sum()}); });
}

void by_comparator(Run& run) {
  const Ints in(run.n, run.input), out(run.n);
  run.time("merge sort", out, [&] { sort_keys(run, SortMethod::merge, in.data, out.data, run.n); },
           [&] { return out.sum(); });
}

// An item's high half over one more than its low half. No product overflows.
struct FractionIsLess {
  __device__ bool operator()(int32_t a, int32_t b) const {
    return (a >> 16) * ((b & 0xffff) + 1) < (b >> 16) * ((a & 0xffff) + 1);
  }
};

void fractions(Run& run) {
  const Ints in(run.n, run.input), out(run.n);
  run.time("merge sort", out, [&] {
    CHECK(cub::DeviceMergeSort::StableSortKeysCopy(run.scratch, run.bytes, in.data, out.data, run.n,
                                                   FractionIsLess{}, run.stream));
  }, [&] { return out.sum(); });
}

void by_key(Run& run) {
  const Ints in(run.n, run.input), keys(run.n), keys_out(run.n), out(run.n);
  const auto key = [from = in.data, to = keys.data] __device__(int i) {
    to[i] = from[i] * 0x9E3779B1u;
  };
  run.time_sorts(out, [&](SortMethod method) {
    for_each(run, run.n, key);
    sort_pairs(run, method, keys, in, keys_out, out);
  }, [&] { return out.sum(); });
}

const Workloads workloads{
    {"sort i32", keys<int32_t>},
    {"sort f32 Gaussian", keys<int32_t, float>},
    {"sort i64", keys<int64_t>},
    {"sort i64 narrow", keys<int64_t>},
    {"sort i64 narrow, hinted", keys<int64_t, int64_t, 20>},
    {"sort pairs", pairs<int32_t>},
    {"sort pairs i64", pairs<int64_t>},
    {"sort by comparator", by_comparator},
    {"sort of fractions", fractions},
    {"sort by key", by_key},
};

}  // namespace
