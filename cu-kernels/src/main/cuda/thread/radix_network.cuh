// Sorts and merges a thread's registers with Batcher's odd-even networks ("Sorting Networks and Their Applications",
// 1968). A count that is no power of two is thought of as padded with infinities, whose comparisons are left out.
#pragma once

#include "common.cuh"

namespace upsweep {

// Merges each pair of sorted runs of `Run` wires. Item i is on wire i + FirstWire.
template <int Run, int FirstWire, int Distance = Run, class Word, int Count>
__device__ __forceinline__ void merge_runs(Word (&words)[Count]) {
#pragma unroll
  for (int i = 0; i + Distance < Count; ++i) {
    const int wire = (i + FirstWire) % (2 * Run);
    if (wire + Distance < 2 * Run && (Distance == Run || (wire & Distance) != 0)) {
      const Word a = words[i];
      const Word b = words[i + Distance];
      const bool swapped = b < a;
      words[i] = swapped ? b : a;
      words[i + Distance] = swapped ? a : b;
    }
  }
  if constexpr (Distance > 1) merge_runs<Run, FirstWire, Distance / 2>(words);
}

template <int Run = 1, class Word, int Count>
__device__ __forceinline__ void sort_registers(Word (&words)[Count]) {
  merge_runs<Run, 0>(words);
  if constexpr (2 * Run < Count) sort_registers<2 * Run>(words);
}

// The first `Left` words are in order, and so are the rest.
template <int Left, class Word, int Count>
__device__ __forceinline__ void merge_registers(Word (&words)[Count]) {
  constexpr int kRun = 16;
  static_assert(Left <= kRun && Count - Left <= kRun);
  merge_runs<kRun, kRun - Left>(words);
}

}  // namespace upsweep
