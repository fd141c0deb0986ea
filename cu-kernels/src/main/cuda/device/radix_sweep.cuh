// One pass of a least-significant-digit radix sort, in a single read and write of the data (Adinets and Merrill,
// "Onesweep", 2022). A tile is put in digit order in shared memory, learns from the tiles before it where each of its
// bins goes, and writes the bins out as contiguous runs.
//
// Longer runs write faster, so a tile is as large as the registers allow, and the payload follows the keys through the
// same shared memory. A launch covers one portion of fewer than 2^30 items, so that a status fits a word.
#pragma once

#include "device/radix_look_back.cuh"
#include "device/radix_plan.cuh"
#include "device/radix_tile.cuh"

namespace upsweep {

struct SweepParams {
  const Pass* pass;
  u64 place;
  u64 floating;
  u64 first;              // of the portion
  u64 count;              // in the portion
  const u64* bin_starts;  // where this portion's items of each bin go; each segment has a set for every place
  u64* next_bin_starts;   // the same for the next portion, written by the last tile
  u32* statuses;          // [slot][bin], zeroed before the first pass
  u32* next_tile;         // zeroed
  SortSegments segments;  // several only if there is one portion
};

template <class Tuning>
struct SweepStorage {
  DigitRanker<Tuning::kThreads> ranker;
  u64 slot_to_index[kBins];  // what to add to a slot of each bin to get its index in the output
  u16 bin_slots[kBins + 1];
  union {
    typename Tuning::Key keys[Tuning::kTile];
    typename Tuning::Payload payload[Tuning::kTile];
  };
  u32 claimed;  // the number of the block's piece of work, below 2^31
  u32 segment;
  u32 number;  // of the tile in its segment
  SortTile<Tuning> tile;
};

// The tile that starts so far into the portion.
template <class Tuning>
__device__ SortTile<Tuning> tile_at(const SweepParams& params, u32 offset) {
  return {params.first + offset, min(u32(params.count) - offset, u32{Tuning::kTile})};
}

// Tells a tile where its bins go, from the tiles before it in its segment. Registers are scarce, so it reads the tile's
// place from shared memory each time.
template <class Tuning>
struct LookBackBins {
  using Key = typename Tuning::Key;

  const SweepParams& params;
  const Pass& pass;
  const SweepStorage<Tuning>& shared;

  template <class T>
  __device__ static T load(const T* item) {
    return __ldg(item);
  }

  __device__ void prefetch() const {
    const u32 ahead = u32(shared.tile.first - params.first) + Tuning::kPrefetchTiles * Tuning::kTile;
    if (Tuning::kPrefetchTiles != 0 && ahead < u32(params.count)) {
      tile_at<Tuning>(params, ahead).template prefetch<Key>(pass.from.keys);
    }
  }

  __device__ BinStatuses statuses() const {
    return {params.statuses, shared.claimed, shared.number, pass.earlier_sweeps};
  }

  __device__ void publish(u32 bin_size) const { statuses().publish(bin_size); }

  __device__ u64 place(u32 bin_size) const {
    const u64 portion_start = __ldg(params.bin_starts + shared.segment * u32(sizeof(Key) * kBins) + threadIdx.x);
    const u64 start = portion_start + statuses().template look_back<Tuning::kWindow>(bin_size);
    if (shared.claimed == gridDim.x - 1) params.next_bin_starts[threadIdx.x] = start + bin_size;
    return start;
  }
};

// Puts the payload where the keys were. `slots` tells where this thread's keys went.
template <class Bins, class Tuning, class Slots>
__device__ void stage_payload(void* from, const SortTile<Tuning>& tile, const Slots& slots,
                              SweepStorage<Tuning>& shared) {
  using Payload = typename Tuning::Payload;
  __syncthreads();
  const u64 first = tile.part_index();
  if (from == nullptr) {
    tile.for_each_in_part([&](int i, u32 offset) { shared.payload[slots[i]] = first + offset; });
  } else {
    const Payload* in = static_cast<Payload*>(from) + first;
    tile.for_each_in_part([&](int i, u32 offset) { shared.payload[slots[i]] = Bins::load(in + offset); });
  }
  __syncthreads();
}

// A warp writes a bin at a time, in stores that start on a sector of memory, so that only the bin's ends are partial
// sectors. Those cost L2 far more than whole ones.
template <class Tuning, class T>
__device__ void write_by_bins(void* to, const T* items, const SweepStorage<Tuning>& shared) {
  constexpr u32 kSectorBytes = 32;
  constexpr int kUsualStores = (Tuning::kTile / kBins + 2 * kWarp - 1) / kWarp;
#pragma unroll 2
  for (u32 bin = warp_id(); bin < kBins; bin += Tuning::kThreads / kWarp) {
    const int start = shared.bin_slots[bin];
    const int end = shared.bin_slots[bin + 1];
    T* out = global<T>(to) + shared.slot_to_index[bin];
    int slot = start - int(u32(reinterpret_cast<size_t>(out + start)) % kSectorBytes / sizeof(T)) + lane_id();
#pragma unroll
    for (int i = 0; i < kUsualStores; ++i, slot += kWarp) {
      if ((i > 0 || slot >= start) && slot < end) out[slot] = items[slot];
    }
#pragma unroll 1
    for (; slot < end; slot += kWarp) out[slot] = items[slot];
  }
}

// The ranker must be clear.
template <class Tuning, class Encoding, class Bins>
__device__ void sweep_tile(SortBuffers from, SortBuffers to, const SortTile<Tuning>& tile, u32 place, Bins& bins,
                           SweepStorage<Tuning>& shared) {
  using Key = typename Tuning::Key;
  static_assert(Tuning::kTile < 1 << 16, "a slot is 16 bits");

  // Load the keys. Padding ranks after every real key, and is never written.
  const Key* in = static_cast<Key*>(from.keys) + tile.part_index();
  Key keys[Tuning::kItems];
#pragma unroll
  for (int i = 0; i < Tuning::kItems; ++i) keys[i] = kAllOnes<Key>;
  tile.for_each_in_part([&](int i, u32 offset) { keys[i] = Bins::load(in + offset); });
  bins.prefetch();

  // Count the digits, and tell later tiles at once.
#pragma unroll
  for (int i = 0; i < Tuning::kItems; ++i) shared.ranker.count(digit_at(Encoding::bits(keys[i]), place));
  const u32 bin_size = shared.ranker.bin_size();
  if (owns_bin()) bins.publish(bin_size);
  const u32 bin_slot = shared.ranker.place_bins(bin_size);

  // Put the keys in digit order. The zero is read after the barriers, so that no digit is worked out before them.
  const Key zero = i32(shared.claimed) >> 31;
  PackedNumbers<Tuning::kItems, 16> slots;
#pragma unroll
  for (int i = 0; i < Tuning::kItems; ++i) {
    const u32 slot = shared.ranker.rank(recomputed_digit<Encoding>(keys[i], place, zero));
    shared.keys[slot] = keys[i];
    slots.set(i, slot);
  }
  if (Tuning::kHasPayload && from.payload != nullptr) tile.template prefetch<typename Tuning::Payload>(from.payload);

  // Find where each bin goes. By now the earlier tiles have had time to publish.
  if (owns_bin()) {
    shared.slot_to_index[threadIdx.x] = bins.place(bin_size) - bin_slot;
    shared.bin_slots[threadIdx.x] = bin_slot;
    shared.bin_slots[kBins] = tile.size;
  }

  // Write bin by bin, unless the bins are too short to fill a warp's stores or one would keep its warp busy alone.
  constexpr u32 kLongestEvenBin = Tuning::kTile / 12;
  const bool uneven = __syncthreads_or(bin_size > kLongestEvenBin);
  if (Tuning::kTile >= kBins * kWarp && !uneven) {
    write_by_bins(to.keys, shared.keys, shared);
    if constexpr (Tuning::kHasPayload) {
      stage_payload<Bins>(from.payload, tile, slots, shared);
      write_by_bins(to.payload, shared.payload, shared);
    }
    return;
  }

  // Otherwise write slot by slot. Neighbouring slots mostly share a bin, so the writes coalesce.
  Key* out = stripe_start<Key>(to.keys);
  PackedNumbers<Tuning::kItems, kDigitBits> digits;
  tile.for_each_in_stripe([&](int i, u32 offset) {
    const Key key = shared.keys[threadIdx.x + offset];
    const u32 digit = digit_at(Encoding::bits(key), place);
    (out + shared.slot_to_index[digit])[offset] = key;
    digits.set(i, digit);
  });
  if constexpr (Tuning::kHasPayload) {
    stage_payload<Bins>(from.payload, tile, slots, shared);
    auto* payload_out = stripe_start<typename Tuning::Payload>(to.payload);
    tile.for_each_in_stripe([&](int i, u32 offset) {
      (payload_out + shared.slot_to_index[digits[i]])[offset] = shared.payload[threadIdx.x + offset];
    });
  }
}

template <class Tuning>
__device__ void sort_sweep(const SweepParams& params, SweepStorage<Tuning>& shared) {
  const Pass pass = *params.pass;
  if (pass.action == PassAction::kSkip) return;
  if (pass.action == PassAction::kCopy) {
    const u32 offset = blockIdx.x * Tuning::kTile;
    if (offset < params.count) tile_at<Tuning>(params, offset).copy(pass.from, pass.to);
    return;
  }

  // Tiles are claimed in order, so a tile waits only for blocks that are already running.
  if (threadIdx.x == 0) {
    const u32 slot = atomicAdd(params.next_tile, 1);
    const Piece piece = params.segments.piece(slot, Tuning::kTile, u32(params.count));
    shared.claimed = slot;
    shared.segment = piece.segment;
    shared.number = piece.number;
    shared.tile = {params.first + piece.first, piece.size};
  }
  shared.ranker.clear();
  __syncthreads();
  const SortTile<Tuning>& tile = shared.tile;
  if (tile.size == 0) return;
  LookBackBins<Tuning> bins{params, pass, shared};
  if (params.floating) {
    sweep_tile<Tuning, FloatEncoding>(pass.from, pass.to, tile, params.place, bins, shared);
  } else {
    sweep_tile<Tuning, IntegerEncoding>(pass.from, pass.to, tile, params.place, bins, shared);
  }
}

}  // namespace upsweep
