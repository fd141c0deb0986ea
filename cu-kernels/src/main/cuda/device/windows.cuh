// One level of the reductions of every `width` neighbours, in the parts that WindowShape.java names.
//
// A thread takes a chunk, and so the windows that start in it. It combines their heads from the right, and their rests
// from the left, onto a seed that all of them share. A wide window's seed is a window of the chunks' totals, which is
// the level above: one launch stores those totals, and a later one the windows. No thread needs another's results.
#pragma once

#include "access/plain.cuh"
#include "block/tile.cuh"

namespace upsweep {

constexpr int kLongestChunk = 15;

struct WindowsParams {
  Operands operands;
  // That of level 0. Each level above has an item for each whole chunk of the one below.
  Length length;
  u64 level;
  u64 width;
  // Odd, so that neighbouring threads' items are in different banks.
  u64 chunk;
  // A block's windows are whole chunks, and at least the longest chunk fewer than its tile has room for.
  u64 block_windows;
  // Where the items that a rest takes one by one begin, from the start of its chunk. With no middle, they begin with
  // the seed.
  u64 tail;
  u64 has_middle;
  u64 stores_totals;
};

template <class Tiling, class Load, class Middles, class Op, class Store>
__device__ __forceinline__ void reduce_windows(const WindowsParams& params, Load load, Middles middles, Op op,
                                               Store store) {
  using T = typename Load::Item;
  constexpr int kUnroll = Op::kUnroll == 1 ? 1 : 4;
  __shared__ T tiles[2][Tiling::kItems];
  u64 length = params.length.get();
#pragma unroll 1
  for (int level = params.level; level > 0; --level) length /= kLongestChunk;

  // A total is a window as wide as a chunk, at a chunk's start.
  const int chunk = params.chunk;
  const u64 width = params.stores_totals ? chunk : params.width;
  const u64 first = u64(blockIdx.x) * u32(params.block_windows);
  if (first + width > length) return;
  const int windows = min(length - width + 1 - first, params.block_windows);

  // Stage the chunks, and then the tails, with any items that follow them.
  const int offset = Tiling::thread_offset();
#pragma unroll 1
  for (int side = 0; side < (params.stores_totals ? 1 : 2); ++side) {
    const u64 origin = side == 0 ? first : first + params.tail;
    const int valid = min(length - origin, params.block_windows + side * kLongestChunk);
    T moved[Tiling::kPacks][1];
    load.template tile<false>(origin + offset, valid - offset, moved);
#pragma unroll
    for (int p = 0; p < Tiling::kPacks; ++p) tiles[side][offset + p * kWarp] = moved[p][0];
  }
  __syncthreads();

  // The tail's items in a chunk's first window.
  const int lead = params.width - params.tail;
  u64 number = u64(blockIdx.x) * (u32(params.block_windows) / u32(chunk)) + threadIdx.x;
#pragma unroll 1
  for (int start = threadIdx.x * chunk; start < windows; start += Tiling::kThreads * chunk) {
    T* heads = tiles[0] + start;
    const T* tail = tiles[1] + start;
    T rest;
    if (!params.stores_totals) rest = params.has_middle ? middles.one(number + 1) : tail[0];

    T head = heads[chunk - 1];
#pragma unroll kUnroll
    for (int i = chunk - 2; i >= 0; --i) heads[i] = head = op(heads[i], head);

    if (params.stores_totals) {
      store.one(number, head);
    } else {
#pragma unroll kUnroll
      for (int i = params.has_middle ? 0 : 1; i < lead; ++i) rest = op(rest, tail[i]);
      heads[0] = op(head, rest);
      const int mine = min(windows - start, chunk);
#pragma unroll kUnroll
      for (int i = 1; i < mine; ++i) {
        rest = op(rest, tail[lead + i - 1]);
        heads[i] = op(heads[i], rest);
      }
    }
    number += Tiling::kThreads;
  }
  if (params.stores_totals) return;
  __syncthreads();

  T moved[Tiling::kPacks][1];
#pragma unroll
  for (int p = 0; p < Tiling::kPacks; ++p) moved[p][0] = tiles[0][offset + p * kWarp];
  store.template tile<false>(first + offset, windows - offset, moved);
}

}  // namespace upsweep
