// A sweep's tile, and the ways its items travel between global memory, registers and shared memory.
#pragma once

#include "device/radix_key.cuh"

namespace upsweep {

template <class Tuning>
struct SortTile {
  u64 first;
  u32 size;

  // Calls visit(i, offset) for each item of this thread that the tile has. A full tile tests nothing.
  template <int Stride, class Visit>
  __device__ void for_each(u32 position, Visit visit) const {
    // The tile may lie in shared memory, from which its size would be read again after every store.
    const u32 count = size;
    if (count == Tuning::kTile) {
#pragma unroll
      for (int i = 0; i < Tuning::kItems; ++i) visit(i, i * Stride);
    } else {
#pragma unroll
      for (int i = 0; i < Tuning::kItems; ++i) {
        if (position + i * Stride < count) visit(i, i * Stride);
      }
    }
  }

  // For ranking, each warp has a contiguous part. Offsets count from part_index().
  __device__ static u32 part_position() { return warp_id() * Tuning::kItems * kWarp + lane_id(); }

  __device__ u64 part_index() const { return first + part_position(); }

  template <class Visit>
  __device__ void for_each_in_part(Visit visit) const {
    for_each<kWarp>(part_position(), visit);
  }

  // For writing, the block moves along the tile as one. Offsets count from the thread's index.
  template <class Visit>
  __device__ void for_each_in_stripe(Visit visit) const {
    for_each<Tuning::kThreads>(threadIdx.x, visit);
  }

  template <class T>
  __device__ void prefetch(const void* column) const {
    constexpr u32 kPerLine = 128 / sizeof(T);
    const T* items = static_cast<const T*>(column) + first;
    for (u32 i = threadIdx.x * kPerLine; i < size; i += Tuning::kThreads * kPerLine) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(items + i));
    }
  }

  __device__ void copy(SortBuffers from, SortBuffers to) const {
    copy_column<typename Tuning::Key>(from.keys, to.keys);
    if (Tuning::kHasPayload) copy_column<typename Tuning::Payload>(from.payload, to.payload);
  }

  // A null `from` stands for the indices.
  template <class T>
  __device__ void copy_column(const void* from, void* to) const {
    if (from == to) return;
    const u64 index = first + threadIdx.x;
    T items[Tuning::kItems];
    for_each_in_stripe([&](int i, u32 offset) {
      items[i] = from == nullptr ? T(index + offset) : __ldcg(static_cast<const T*>(from) + index + offset);
    });
    for_each_in_stripe([&](int i, u32 offset) { __stcg(static_cast<T*>(to) + index + offset, items[i]); });
  }
};

// Small numbers, several to a register. Each is set once, at an index known at compile time.
template <int Count, int Bits>
class PackedNumbers {
  static constexpr int kPerWord = 32 / Bits;
  u32 words[(Count + kPerWord - 1) / kPerWord] = {};

 public:
  __device__ void set(int i, u32 number) { words[i / kPerWord] += number << i % kPerWord * Bits; }

  __device__ u32 operator[](int i) const {
    return __byte_perm(words[i / kPerWord], 0, Bits == 8 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22);
  }
};

// The address of this thread's first item in a column, made opaque so that the compiler keeps it whole, and known to be
// global so that a store needs no generic lookup.
template <class T>
__device__ T* stripe_start(void* column) {
  T* address = static_cast<T*>(column) + threadIdx.x;
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return address;
}

}  // namespace upsweep
