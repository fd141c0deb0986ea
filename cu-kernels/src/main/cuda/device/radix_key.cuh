// How a key's bits become digits. Keys are never rewritten in memory, so each keeps its bits.
//
// A key sorts as the unsigned integer `Encoding::bits(key) ^ flip`. The host sets the top bit of
// `flip` for signed integers, and inverts all of it for a descending sort. A flip only changes the
// order of a digit's bins, so the plan applies it once and the sweeps never see it. Sorts in shared
// memory compare whole keys, and apply it to each.
#pragma once

#include <type_traits>

#include "warp/radix_match.cuh"

namespace upsweep {

template <int Bytes>
using UnsignedOf = std::conditional_t<Bytes == 8, u64, u32>;

// A null payload to read from stands for each item's index.
struct SortBuffers {
  void* keys;
  void* payload;

  __device__ SortBuffers after(u64 items, u32 key_bytes, u32 payload_bytes) const {
    return {static_cast<u8*>(keys) + items * key_bytes, static_cast<u8*>(payload) + items * payload_bytes};
  }
};

// Spares each access the lookup of a generic address.
template <class T>
__device__ T* global(void* address) {
  return static_cast<T*>(__cvta_global_to_generic(reinterpret_cast<size_t>(address)));
}

// Under both encodings, every digit of this key falls in the last bin.
template <class Key>
constexpr Key kAllOnes = ~Key{0};

struct IntegerEncoding {
  template <class Key>
  __device__ static Key bits(Key key) {
    return key;
  }
};

// The order of Java's Arrays.sort: -0.0 before 0.0, and all NaNs equal and greatest.
struct FloatEncoding {
  __device__ static bool is_nan(u32 key) { return isnan(__uint_as_float(key)); }

  // On 32-bit words, since a comparison of doubles is slow on most cards and costs registers on all.
  __device__ static bool is_nan(u64 key) { return (u32(key >> 32) << 1 | (u32(key) != 0)) > 0xffe00000; }

  template <class Key>
  __device__ static Key bits(Key key) {
    constexpr Key kSign = ~(kAllOnes<Key> >> 1);
    const Key if_negative = std::make_signed_t<Key>(key) >> (8 * sizeof(Key) - 1);
    return is_nan(key) ? kAllOnes<Key> : key ^ (if_negative | kSign);
  }
};

// Either encoding and the flip, chosen at run time.
template <class Key>
class KeyOrder {
  static constexpr Key kMagnitude = kAllOnes<Key> >> 1;

  Key magnitude_if_float;
  Key flip;

  __device__ Key mirror_negatives(Key key) const {
    return key ^ (Key(std::make_signed_t<Key>(key) >> (8 * sizeof(Key) - 1)) & magnitude_if_float);
  }

 public:
  __device__ KeyOrder(bool floating, Key flip)
      : magnitude_if_float(floating ? kMagnitude : 0), flip(floating ? flip ^ ~kMagnitude : flip) {}

  // This can be undone, so it keeps NaNs apart: they fall at both ends of the range.
  __device__ Key encode(Key key) const { return mirror_negatives(key) ^ flip; }
  __device__ Key decode(Key bits) const { return mirror_negatives(bits ^ flip); }
  __device__ bool is_nan(Key bits) const { return magnitude_if_float && FloatEncoding::is_nan(decode(bits)); }

  __device__ Key encode_with_nans(Key key) const {
    return encode(magnitude_if_float && FloatEncoding::is_nan(key) ? kMagnitude : key);
  }
};

// Place 0 is the least significant byte.
__device__ inline u32 digit_at(u32 bits, u32 place) { return __byte_perm(bits, 0, 0x4440 + place); }

__device__ inline u32 digit_at(u64 bits, u32 place) {
  return __byte_perm(u32(bits), u32(bits >> 32), place) % kBins;
}

// The same digit by way of a zero that the compiler cannot see. It would otherwise keep every digit of a tile from one
// use to the next, and run out of registers.
template <class Encoding, class Key>
__device__ u32 recomputed_digit(Key key, u32 place, Key zero) {
  if constexpr (std::is_same_v<Encoding, IntegerEncoding>) {
    return digit_at(key, place + u32(zero));
  } else {
    return digit_at(Encoding::bits(Key(key ^ zero)), place);
  }
}

}  // namespace upsweep
