// A binary search for each needle. Both sides arrive as order keys: unsigned words, the most significant first.
#pragma once

#include "access/plain.cuh"
#include "block/tile.cuh"

namespace upsweep {

struct SearchParams {
  Operands operands;
  Length needles;
  Length sorted;
  u64 is_upper;
};

template <int Width>
__device__ __forceinline__ bool precedes(const Words<Width>& a, const Words<Width>& b, bool if_equal) {
  bool result = if_equal;
#pragma unroll
  for (int w = Width - 1; w >= 0; --w) {
    if (a.word[w] != b.word[w]) result = a.word[w] < b.word[w];
  }
  return result;
}

template <class Index, class Sorted, class Key>
__device__ __forceinline__ Index count_before(const Sorted& sorted, Index count, const Key& needle, bool if_equal) {
  Index low = 0;
  for (Index high = count; low < high;) {
    const Index middle = (low + high) / 2;
    if (precedes(sorted.one(middle), needle, if_equal)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <class Needles, class Sorted, class Store>
__device__ __forceinline__ void search_needles(const SearchParams& params, Needles needles, Sorted sorted,
                                               Store store) {
  const u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index >= params.needles.get()) return;

  const auto needle = needles.one(index);
  const u64 count = params.sorted.get();
  const bool is_upper = params.is_upper != 0;
  // Probes that hit in the cache cost less than the arithmetic on 64-bit indices.
  store.one(index, count >> 31 == 0 ? u64(count_before(sorted, u32(count), needle, is_upper))
                                    : count_before(sorted, count, needle, is_upper));
}

}  // namespace upsweep
