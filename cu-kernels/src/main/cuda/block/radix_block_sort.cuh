// A whole sort in shared memory: by interpolation if the keys allow it, and otherwise by digits. Either way it learns
// where each item comes from and gathers the payload, so one kernel serves every key type of a width and both payloads.
#pragma once

#include "block/radix_digit_sort.cuh"
#include "block/radix_interpolate.cuh"

namespace upsweep {

// `from` may be `to`.
struct BlockSortParams {
  SortBuffers from;
  SortBuffers to;
  u64 count;
  u64 floating;
  u64 flip;
  u64 payload_bytes;
};

template <class Tuning>
union BlockSortStorage {
  typename Interpolation<Tuning>::Storage interpolation;
  DigitSortStorage<Tuning> digits;
  std::conditional_t<Tuning::kHasPayload, u64, typename Tuning::Key> column[Tuning::kTile];
};

// Writes the items of `count` ranks. A block that has all the ranks reads the column in order and gathers in shared
// memory. One that has a slice of them gathers directly, and there a null column stands for the indices.
template <class T, class Tuning, bool Sliced>
__device__ void gather_column(void* from, void* to, const u32 (&origins)[Tuning::kItems], u32 first, u32 count,
                              BlockSortStorage<Tuning>& shared) {
  T* out = global<T>(to) + first;
  if constexpr (Sliced) {
    T items[Tuning::kItems] = {};
    for_each_position<Tuning>(count, [&](int i, u32) { items[i] = from ? global<T>(from)[origins[i]] : origins[i]; });
    __syncthreads();
    for_each_position<Tuning>(count, [&](int i, u32 rank) { out[rank] = items[i]; });
  } else {
    T* staged = reinterpret_cast<T*>(shared.column);
    __syncthreads();
    for_each_position<Tuning>(count, [&](int, u32 position) { staged[position] = global<T>(from)[position]; });
    __syncthreads();
    for_each_position<Tuning>(count, [&](int i, u32 rank) { out[rank] = staged[origins[i]]; });
  }
}

// Returns whether interpolation did it.
template <class Tuning, bool Sliced>
__device__ bool sort_in_block(const BlockSortParams& job, Slice slice, BlockSortStorage<Tuning>& shared) {
  using Key = typename Tuning::Key;
  const Key* keys = global<Key>(job.from.keys);
  const KeyOrder<Key> order(job.floating, job.flip);
  u32 first = 0;
  u32 count = job.count;
  u32 origins[Tuning::kItems] = {};

  Interpolation<Tuning> sorted(order, shared.interpolation);
  const bool interpolated = sorted.template sort<Sliced>(keys, count, slice);
  bool wrote_keys = sorted.kKeepsKeys;
  if (interpolated) {
    if (Sliced) first = sorted.first, count = sorted.size;
    Key* out = global<Key>(job.to.keys) + first;
    for_each_position<Tuning>(count, [&](int i, u32 rank) {
      if (sorted.kKeepsKeys) out[rank] = sorted.key(rank);
      if (Tuning::kHasPayload) origins[i] = sorted.origin(rank);
    });
    if (!Tuning::kHasPayload) return true;
  } else {
    // This covers every slice. Where another block writes too, it writes the same.
    __syncthreads();
    wrote_keys = sort_by_digits(keys, count, order, shared.digits);
    for_each_position<Tuning>(count, [&](int i, u32 rank) {
      origins[i] = shared.digits.origins[rank];
      if (wrote_keys) global<Key>(job.to.keys)[rank] = order.decode(shared.digits.bits[origins[i]]);
    });
  }

  if (!wrote_keys) gather_column<Key, Tuning, Sliced>(job.from.keys, job.to.keys, origins, first, count, shared);
  if constexpr (Tuning::kHasPayload) {
    if (job.payload_bytes == 4) {
      gather_column<u32, Tuning, Sliced>(job.from.payload, job.to.payload, origins, first, count, shared);
    } else {
      gather_column<u64, Tuning, Sliced>(job.from.payload, job.to.payload, origins, first, count, shared);
    }
  }
  return interpolated;
}

// For inputs so small that launches are most of the cost. Every block reads all the keys and sorts one slice of their
// range, so none waits for another. A sort in place must have one block.
template <class Tuning>
__device__ void sort_block(const BlockSortParams& params, BlockSortStorage<Tuning>& shared) {
  sort_in_block<Tuning, true>(params, {blockIdx.x, gridDim.x}, shared);
}

}  // namespace upsweep
