// Shuffles of any item, within a whole warp or a logical one.
#pragma once

#include "thread/words.cuh"
#include "warp/lanes.cuh"

namespace upsweep {

template <class T, class Shuffle>
__device__ __forceinline__ T shuffle_words(const T& item, Shuffle shuffle) {
  auto words = to_words(item);
#pragma unroll
  for (int w = 0; w < kWordsIn<T>; ++w) words.word[w] = shuffle(words.word[w]);
  return from_words<T>(words);
}

template <class T>
__device__ __forceinline__ T shuffle_up(const T& item, int distance) {
  return shuffle_words(item, [=](u32 word) { return __shfl_up_sync(kFullMask, word, distance); });
}

template <class T>
__device__ __forceinline__ T shuffle_down(const T& item, int distance) {
  return shuffle_words(item, [=](u32 word) { return __shfl_down_sync(kFullMask, word, distance); });
}

template <class T>
__device__ __forceinline__ T shuffle_from(const T& item, int lane) {
  return shuffle_words(item, [=](u32 word) { return __shfl_sync(kFullMask, word, lane); });
}

template <class T>
__device__ __forceinline__ T shuffle_xor(const T& item, int mask) {
  return shuffle_words(item, [=](u32 word) { return __shfl_xor_sync(kFullMask, word, mask); });
}

// Within logical warps, as lanes.cuh defines them. A lane whose source is outside its warp keeps its own item. The
// hardware would take a distance modulo 32, and let a mask reach into the logical warps before.

template <class T>
__device__ __forceinline__ T shuffle_up(const T& item, int distance, int width) {
  const int lanes = distance < width ? distance : 0;
  return shuffle_words(item, [=](u32 word) { return __shfl_up_sync(member_mask(width), word, lanes, width); });
}

template <class T>
__device__ __forceinline__ T shuffle_down(const T& item, int distance, int width) {
  const int lanes = distance < width ? distance : 0;
  return shuffle_words(item, [=](u32 word) { return __shfl_down_sync(member_mask(width), word, lanes, width); });
}

template <class T>
__device__ __forceinline__ T shuffle_xor(const T& item, int mask, int width) {
  const int flips = mask < width ? mask : 0;
  return shuffle_words(item, [=](u32 word) { return __shfl_xor_sync(member_mask(width), word, flips, width); });
}

// The lane's number is taken modulo the width.
template <class T>
__device__ __forceinline__ T shuffle_from(const T& item, int lane, int width) {
  return shuffle_words(item, [=](u32 word) { return __shfl_sync(member_mask(width), word, lane, width); });
}

}  // namespace upsweep
