// Finds the lanes of a warp that hold the same 8-bit digit, with one ballot a bit (Ashkiani,
// Davidson, Meng and Owens, "GPU Multisplit", 2016). Unlike match.any, its cost does not grow with
// the number of distinct digits.
#pragma once

#include "common.cuh"

namespace upsweep {

constexpr int kDigitBits = 8;
constexpr int kBins = 1 << kDigitBits;

// Ranking keeps the logic unit busy and the multiplier idle, so a mask is inverted as mask * -1 - 1, with a -1 that
// the compiler cannot see. That takes 7% off a sort of 32-bit keys.
__constant__ int opaque_minus_one = -1;

// The lanes that agree with this one on the bit `mask` of `digit`. In PTX, so that the vote and the inversion share
// one predicate.
__device__ inline u32 warp_match_bit(u32 digit, u32 mask) {
  u32 lanes;
  asm volatile(
      "{ .reg .pred set; .reg .b32 bit;\n"
      "  and.b32 bit, %1, %2;\n"
      "  setp.ne.u32 set, bit, 0;\n"
      "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
      "  @!set mad.lo.s32 %0, %0, %3, %3; }"
      : "=&r"(lanes)
      : "r"(digit), "r"(mask), "r"(opaque_minus_one));
  return lanes;
}

// With masks that it knows, ptxas tests seven bits in one instruction. That takes every predicate register, and ptxas
// 13.0 fails (C7600) if the code around keeps many conditions. Such code uses masks that it cannot see.
__constant__ u32 opaque_masks[kDigitBits] = {1, 2, 4, 8, 16, 32, 64, 128};

struct KnownBits {
  __device__ u32 operator[](int bit) const { return 1u << bit; }
};

struct OpaqueBits {
  __device__ u32 operator[](int bit) const { return opaque_masks[bit]; }
};

template <class Bits>
__device__ u32 warp_match_digit(u32 digit, Bits bits) {
  u32 peers = kFullMask;
#pragma unroll
  for (int bit = 0; bit < kDigitBits; bit += 2) {
    const u32 low = warp_match_bit(digit, bits[bit]);
    const u32 high = warp_match_bit(digit, bits[bit + 1]);
    // A three-way and, which the compiler does not form by itself.
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(low), "r"(high));
  }
  return peers;
}

}  // namespace upsweep
