// Loads, operators and stores of the open kernels: markers that Java replaces with PTX at run time.
//
// A marker is deliberately not valid PTX, so one left unreplaced cannot assemble. Items cross it as words, through
// the registers %hook_in0, %hook_in1, ... and %hook_out0, ..., which the splicer declares. That allows any number
// of words, and no output can alias an input. A marker reads
//   UPSWEEP_HOOK name index valid packs pack_items full;
#pragma once

#include <utility>

#include "access/plain.cuh"

namespace upsweep {

template <int Number>
__device__ __forceinline__ void put_word(u32 word) {
  asm volatile("mov.b32 %%hook_in%0, %1;" ::"n"(Number), "r"(word));
}

template <int Number>
__device__ __forceinline__ u32 take_word() {
  u32 word;
  asm volatile("mov.b32 %0, %%hook_out%1;" : "=r"(word) : "n"(Number));
  return word;
}

template <int... Numbers>
__device__ __forceinline__ void put_words(const u32* words, std::integer_sequence<int, Numbers...>) {
  (put_word<Numbers>(words[Numbers]), ...);
}

template <int... Numbers>
__device__ __forceinline__ void take_words(u32* words, std::integer_sequence<int, Numbers...>) {
  ((words[Numbers] = take_word<Numbers>()), ...);
}

template <int Number>
__device__ __forceinline__ void hold_word(u32 word) {
  asm volatile("mov.b32 %%hook_held%0, %1;" ::"n"(Number), "r"(word));
}

template <int... Numbers>
__device__ __forceinline__ void hold_words(const u32* words, std::integer_sequence<int, Numbers...>) {
  (hold_word<Numbers>(words[Numbers]), ...);
}

template <class T>
__device__ __forceinline__ void put(const T& value) {
  put_words(to_words(value).word, std::make_integer_sequence<int, kWordsIn<T>>{});
}

template <class T>
__device__ __forceinline__ void take(T& value) {
  u32 words[kWordsIn<T>];
  take_words(words, std::make_integer_sequence<int, kWordsIn<T>>{});
  memcpy(&value, words, sizeof(T));
}

#define UPSWEEP_HOOK(name, index, valid, packs, pack_items, full)                                              \
  asm volatile("UPSWEEP_HOOK " name " %0 %1 %2 %3 %4;" ::"l"(u64(index)), "r"(int(valid)), "n"(packs), \
               "n"(pack_items), "n"(int(full)))

template <int Width>
struct OpenLoad {
  using Item = Words<Width>;

  __device__ explicit OpenLoad(const Operands&) {}

  __device__ Item one(u64 index) const {
    Item item;
    UPSWEEP_HOOK("load", index, 1, 1, 1, true);
    take(item);
    return item;
  }

  template <bool Full, int Packs, int Count>
  __device__ void tile(u64 first, int valid, Item (&items)[Packs][Count]) const {
    UPSWEEP_HOOK("load", first, valid, Packs, Count, Full);
    take(items);
  }

  // The flags' bits follow the items' words.
  template <bool Full, int Packs, int Count>
  __device__ u32 flagged_tile(u64 first, int valid, Item (&items)[Packs][Count]) const {
    tile<Full>(first, valid, items);
    return take_word<Packs * Count * Width>();
  }

  // Right after `flagged_tile`, for items that have two flags.
  template <int Items>
  __device__ u32 second_flags() const {
    return take_word<Items * Width + 1>();
  }

  template <int Count>
  __device__ void prefetch(u64 first) const {
    UPSWEEP_HOOK("prefetch", first, 1, 1, Count, true);
  }
};

// A kernel's second input, such as the `init` of a reduction or scan, or the vector that a search probes.
template <int Width>
struct OpenOther {
  __device__ explicit OpenOther(const Operands&) {}

  __device__ Words<Width> one(u64 index) const {
    Words<Width> item;
    UPSWEEP_HOOK("other", index, 1, 1, 1, true);
    take(item);
    return item;
  }

  template <bool Full, int Packs, int Count>
  __device__ void tile(u64 first, int valid, Words<Width> (&items)[Packs][Count]) const {
    UPSWEEP_HOOK("other", first, valid, Packs, Count, Full);
    take(items);
  }

  template <int Count>
  __device__ void prefetch(u64 first) const {
    UPSWEEP_HOOK("prefetch_other", first, 1, 1, Count, true);
  }
};

// Kernels that take one pack at a time are for long functions, so they keep their loops rolled.
template <int Width, int Packs>
struct OpenOp {
  static constexpr int kUnroll = Packs == 1 ? 1 : kWarp;

  __device__ Words<Width> operator()(const Words<Width>& a, const Words<Width>& b) const {
    const Words<Width> operands[] = {a, b};
    Words<Width> result;
    put(operands);
    UPSWEEP_HOOK("op", 0, 1, 1, 1, true);
    take(result);
    return result;
  }
};

// Whether one item comes strictly before another.
template <int Width>
struct OpenOrder {
  __device__ bool operator()(const Words<Width>& a, const Words<Width>& b) const {
    const Words<Width> operands[] = {a, b};
    put(operands);
    UPSWEEP_HOOK("precedes", 0, 1, 1, 1, true);
    return take_word<0>() != 0;
  }

  // Fails the call if the answers were found to contradict each other.
  __device__ void report(bool is_inconsistent) const { UPSWEEP_HOOK("disorder", is_inconsistent, 1, 1, 1, true); }
};

// Copies a third input's items from any indices to a second output, a warp's width apart there. Between the two steps
// they wait in registers that the splicer declares, so the kernel need not know their width.
struct OpenCarry {
  OpenCarry() = default;
  __device__ explicit OpenCarry(const Operands&) {}

  // Stores an item that the kernel has read itself.
  template <int Width>
  __device__ void one(u64 index, const Words<Width>& item) const {
    hold_words(item.word, std::make_integer_sequence<int, Width>{});
    release<1>(index, 1);
  }

  template <int Count>
  __device__ void hold(const u64 (&sources)[Count]) const {
    put(sources);
    UPSWEEP_HOOK("hold", 0, 1, Count, 1, true);
  }

  template <int Count>
  __device__ void release(u64 first, int valid) const {
    UPSWEEP_HOOK("release", first, valid, Count, 1, false);
  }
};

struct OpenStore {
  __device__ explicit OpenStore(const Operands&) {}

  template <class T>
  __device__ void one(u64 index, const T& item) const {
    put(item);
    UPSWEEP_HOOK("store", index, 1, 1, 1, true);
  }

  template <bool Full, class T, int Packs, int Count>
  __device__ void tile(u64 first, int valid, const T (&items)[Packs][Count]) const {
    put(items);
    UPSWEEP_HOOK("store", first, valid, Packs, Count, Full);
  }
};

// A load and its store in one hook, so that any number of columns, or none, can pass between them.
struct OpenMove {
  __device__ explicit OpenMove(const Operands&) {}

  template <bool Full, int Packs, int Count>
  __device__ void tile(u64 first, int valid) const {
    UPSWEEP_HOOK("move", first, valid, Packs, Count, Full);
  }
};

}  // namespace upsweep
