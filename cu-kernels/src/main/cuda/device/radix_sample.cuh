// Estimates from a sample how long the groups of keys that agree above some place are. Two keys drawn at random share a
// group about as often as a key's group is a share of the input. Only speed depends on the answer.
#pragma once

#include "device/radix_key.cuh"

namespace upsweep {

constexpr u32 kSamples = 4096;

// An open-addressed table of the groups seen. An entry is a fingerprint above a count.
struct SampleStorage {
  static constexpr u32 kEntries = 2 * kSamples;
  static constexpr u32 kCountMask = 2 * kSamples - 1;

  u32 entries[kEntries];
  u32 matching_pairs;
  u32 most_seen;

  // How often the group was seen before.
  __device__ u32 add(u64 hash) {
    const u32 fingerprint = u32(hash >> 32) & ~kCountMask;
    for (u32 index = hash;; index += u32(hash) >> 16 | 1) {
      u32* entry = &entries[index % kEntries];
      const u32 found = atomicCAS(entry, 0, fingerprint + 1);
      if (found == 0) return 0;
      if ((found & ~kCountMask) == fingerprint) return atomicAdd(entry, 1) & kCountMask;
    }
  }
};

__device__ inline u64 scramble(u64 bits) {
  constexpr u64 kGoldenRatio = 0x9e3779b97f4a7c15;
#pragma unroll
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * kGoldenRatio;
  return bits ^ bits >> 31;
}

struct GroupLengths {
  // Bounds on the mean length of a key's group, two standard deviations apart from the estimate.
  float least_mean;
  float greatest_mean;
  // A length that some group is likely to reach. One very long group hardly moves the mean.
  float reached;
};

// Every thread of the block calls this, and gets the same answer.
template <int Threads, class Key>
__device__ GroupLengths sample_groups(const Key* keys, u64 count, KeyOrder<Key> order, u32 low_places,
                                      SampleStorage& shared) {
  static_assert(kSamples % Threads == 0);
  Key drawn[kSamples / Threads];
#pragma unroll
  for (u32 i = 0; i < kSamples / Threads; ++i) {
    drawn[i] = __ldg(keys + __umul64hi(scramble(i * Threads + threadIdx.x + 1), count));
  }
  for (u32 i = threadIdx.x; i < shared.kEntries; i += Threads) shared.entries[i] = 0;
  if (threadIdx.x == 0) shared.matching_pairs = shared.most_seen = 0;
  __syncthreads();

  u32 pairs = 0;
  u32 most_seen = 0;
#pragma unroll
  for (const Key key : drawn) {
    const u32 seen = shared.add(scramble(order.encode_with_nans(key) >> kDigitBits * low_places));
    __syncwarp();
    pairs += seen;
    most_seen = max(most_seen, seen + 1);
  }
  if (pairs != 0) {
    atomicAdd(&shared.matching_pairs, pairs);
    atomicMax(&shared.most_seen, most_seen);
  }
  __syncthreads();

  constexpr float kChanceSightings = 4;
  const float keys_per_sample = float(count) / kSamples;
  const float matches = shared.matching_pairs;
  const float doubt = 2 * sqrtf(matches);
  const GroupLengths lengths{(matches - doubt) * keys_per_sample / (kSamples / 2),
                             (matches + doubt) * keys_per_sample / (kSamples / 2),
                             (shared.most_seen - kChanceSightings) * keys_per_sample};
  __syncthreads();
  return lengths;
}

}  // namespace upsweep
