// The bit operations of Java's Bits class, with the same results.
//
// Bit fields are as in PTX. Only the low 8 bits of a position or a length count. A field of no length is 0, and
// inserting it changes nothing. A field stops at the word's top bit, which is then a signed field's sign.
#pragma once

#include <type_traits>

#include "common.cuh"

namespace upsweep {

// The register that holds an integer of 8 to 64 bits.
template <class T>
using RegisterOf = std::conditional_t<sizeof(T) == 8, u64, u32>;

// PTX restricts a field's position and length to this range.
constexpr u32 kFieldArgument = 0xff;

// The field, padded with zeros.
template <class T>
__device__ __forceinline__ RegisterOf<T> extract_unsigned(T word, u32 position, u32 length) {
  RegisterOf<T> bits = std::make_unsigned_t<T>(word);
  if constexpr (sizeof(T) == 8) {
    asm("bfe.u64 %0, %0, %1, %2;" : "+l"(bits) : "r"(position & kFieldArgument), "r"(length & kFieldArgument));
  } else {
    asm("bfe.u32 %0, %0, %1, %2;" : "+r"(bits) : "r"(position & kFieldArgument), "r"(length & kFieldArgument));
  }
  return bits;
}

// The field, padded with its top bit.
template <class T>
__device__ __forceinline__ std::make_signed_t<RegisterOf<T>> extract_signed(T word, u32 position, u32 length) {
  std::make_signed_t<RegisterOf<T>> bits = std::make_signed_t<T>(word);
  if constexpr (sizeof(T) == 8) {
    asm("bfe.s64 %0, %0, %1, %2;" : "+l"(bits) : "r"(position & kFieldArgument), "r"(length & kFieldArgument));
  } else {
    asm("bfe.s32 %0, %0, %1, %2;" : "+r"(bits) : "r"(position & kFieldArgument), "r"(length & kFieldArgument));
  }
  return bits;
}

// The word, with its field replaced by the low bits of `field`.
template <class T>
__device__ __forceinline__ T insert_field(T word, RegisterOf<T> field, u32 position, u32 length) {
  RegisterOf<T> bits = word;
  position &= kFieldArgument;
  length &= kFieldArgument;
  if constexpr (sizeof(T) == 8) {
    asm("bfi.b64 %0, %1, %0, %2, %3;" : "+l"(bits) : "l"(field), "r"(position), "r"(length));
  } else {
    asm("bfi.b32 %0, %1, %0, %2, %3;" : "+r"(bits) : "r"(field), "r"(position), "r"(length));
  }
  return T(bits);
}

// Four of the eight bytes of `low` (0 to 3) and `high` (4 to 7). Each of the selector's four low nibbles picks one,
// and if its top bit is set spreads that byte's sign, which __byte_perm does not.
__device__ __forceinline__ u32 permute_bytes(u32 low, u32 high, u32 selector) {
  u32 bytes;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(low), "r"(high), "r"(selector));
  return bytes;
}

// A shift of 32 or more leaves only the addend, here and in shift_left_add.
__device__ __forceinline__ u32 shift_right_add(u32 x, u32 shift, u32 addend) {
  return __funnelshift_rc(x, 0, shift) + addend;
}

__device__ __forceinline__ u32 shift_left_add(u32 x, u32 shift, u32 addend) {
  return __funnelshift_lc(0, x, shift) + addend;
}

// The assembler makes one instruction of this.
__device__ __forceinline__ u32 add3(u32 a, u32 b, u32 c) { return a + b + c; }

// The upper half of the product of 32- or 64-bit integers, which is signed if they are.
template <class T>
__device__ __forceinline__ T multiply_high(T a, T b) {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4);
  if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 8 ? T(__mul64hi(a, b)) : T(__mulhi(i32(a), i32(b)));
  } else {
    return sizeof(T) == 8 ? T(__umul64hi(a, b)) : T(__umulhi(u32(a), u32(b)));
  }
}

}  // namespace upsweep
