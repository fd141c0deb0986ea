// A place in shared memory that moves on only if a condition holds.
//
// It is written in PTX so that each step is a few predicated instructions. From C++ the compiler makes selects, which
// issue at half rate, or branches in which it works the address out again.
#pragma once

#include "thread/words.cuh"

namespace upsweep {

template <class T>
class Cursor {
  static constexpr int kWords = kWordsIn<T>;
  static constexpr int kAtOnce = kWords < 4 ? kWords : 4;
  static_assert(sizeof(T) == 4 * kWords && (kWords & (kWords - 1)) == 0);

 public:
  __device__ explicit Cursor(const T* place) : address_(__cvta_generic_to_shared(place)) {}

  __device__ bool operator<(const Cursor& other) const { return address_ < other.address_; }
  __device__ int operator-(const Cursor& other) const { return (address_ - other.address_) / sizeof(T); }

  // Grows as either of two cursors moves on.
  __device__ u32 with(const Cursor& other) const { return address_ + other.address_; }

  // Stores the item here, and moves on, unless the condition is 0. To make a masked word a bool would cost a shift.
  __device__ __forceinline__ void append_if(u32 condition, const T& item) {
    const auto words = to_words(item);
#pragma unroll
    for (int first = 0; first < kWords; first += kAtOnce) {
      const u32* word = words.word + first;
      if constexpr (kAtOnce == 1) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.b32 [%0], %2; @p add.u32 %0, %0, 4; }"
                     : "+r"(address_)
                     : "r"(condition), "r"(word[0])
                     : "memory");
      } else if constexpr (kAtOnce == 2) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.v2.b32 [%0], {%2, %3}; @p add.u32 %0, %0, 8; }"
                     : "+r"(address_)
                     : "r"(condition), "r"(word[0]), "r"(word[1])
                     : "memory");
      } else {
        asm volatile(
            "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.v4.b32 [%0], {%2, %3, %4, %5}; @p add.u32 %0, %0, 16; }"
            : "+r"(address_)
            : "r"(condition), "r"(word[0]), "r"(word[1]), "r"(word[2]), "r"(word[3])
            : "memory");
      }
    }
  }

  // Moves on, and loads the item there.
  __device__ __forceinline__ void advance_if(bool condition, Words<kWords>& item) {
    static_assert(kWords <= 4);
    u32* word = item.word;
    if constexpr (kWords == 1) {
      asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.b32 %1, [%0+4]; @p add.u32 %0, %0, 4; }"
                   : "+r"(address_), "+r"(word[0])
                   : "r"(u32(condition))
                   : "memory");
    } else if constexpr (kWords == 2) {
      asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld.shared.v2.b32 {%1, %2}, [%0+8]; @p add.u32 %0, %0, 8; }"
                   : "+r"(address_), "+r"(word[0]), "+r"(word[1])
                   : "r"(u32(condition))
                   : "memory");
    } else {
      asm volatile(
          "{ .reg .pred p; setp.ne.u32 p, %5, 0; @p ld.shared.v4.b32 {%1, %2, %3, %4}, [%0+16]; @p add.u32 %0, %0, 16; }"
          : "+r"(address_), "+r"(word[0]), "+r"(word[1]), "+r"(word[2]), "+r"(word[3])
          : "r"(u32(condition))
          : "memory");
    }
  }

 private:
  u32 address_;
};

}  // namespace upsweep
