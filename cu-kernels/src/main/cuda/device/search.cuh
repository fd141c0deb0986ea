// A binary search for each needle. Both sides arrive as order keys: unsigned words, the most significant first.
//
// The items that the first steps probe lie far apart, so each wastes most of a line of the cache. For many needles, a
// first launch copies them into a tree whose nodes each hold several steps. The probes are the same with it or without.
#pragma once

#include "access/plain.cuh"
#include "block/tile.cuh"

namespace upsweep {

struct SearchParams {
  Operands operands;
  Length needles;
  Length sorted;
  u64 is_upper;
  void* tree;
  u64 tiers;  // of nodes; 0 if there is no tree
  u64 builds;
};

template <int Width>
__device__ __forceinline__ bool precedes(const Words<Width>& a, const Words<Width>& b, bool if_equal) {
  bool result = if_equal;
#pragma unroll
  for (int w = Width - 1; w >= 0; --w) {
    if (a.word[w] != b.word[w]) result = a.word[w] < b.word[w];
  }
  return result;
}

// A path is a 1, and then a bit for each step that is set if it went right. A node's number is the path to it, and its
// keys are numbered by the paths from there.
template <class Key, int Steps>
struct alignas(sizeof(Key) << Steps < 16 ? sizeof(Key) << Steps : 16) SearchNode {
  Key keys[1 << Steps];
};

template <class Index>
struct Bisection {
  Index low;
  Index high;

  __device__ Index middle() const { return (low + high) / 2; }

  __device__ void step(bool right) {
    const Index probed = middle();
    low = right ? probed + 1 : low;
    high = right ? high : probed;
  }
};

// The tree stops where some search could end.
template <int Steps>
__device__ __forceinline__ int tiers_for(const SearchParams& params, u64 count) {
  return min(int(params.tiers), (63 - __clzll(count + 1)) / Steps);
}

// A thread to a key.
template <int Steps, class Node, class Sorted>
__device__ __forceinline__ void build_tree(const SearchParams& params, u32 index, const Sorted& sorted) {
  const u64 count = params.sorted.get();
  const u32 node = index >> Steps;
  const u32 key = index % (1 << Steps);
  if (node == 0 || key == 0) return;
  const int above = 31 - __clz(node);
  if (above % Steps != 0 || above / Steps >= tiers_for<Steps>(params, count)) return;

  const int within = 31 - __clz(key);
  const u32 path = ((node - 1) << within) + key;
  Bisection<u64> range{0, count};
#pragma unroll 1
  for (int bit = above + within - 1; bit >= 0; --bit) range.step(path >> bit & 1);
  static_cast<Node*>(params.tree)[node].keys[key] = sorted.one(range.middle());
}

template <int Steps, class Node, class Index, class Sorted, class Key>
__device__ __forceinline__ Index count_before(const SearchParams& params, const Sorted& sorted, Index count,
                                              const Key& needle) {
  const bool if_equal = params.is_upper != 0;
  Bisection<Index> range{0, count};
  u32 path = 1;
#pragma unroll 1
  for (int tiers = tiers_for<Steps>(params, count); tiers > 0; --tiers) {
    Node node = static_cast<const Node*>(params.tree)[path];
    // Each step moves the half that is left to the front, so that every index is a constant.
#pragma unroll
    for (int left = Steps - 1; left >= 0; --left) {
      const bool right = precedes(node.keys[1], needle, if_equal);
      range.step(right);
      path = 2 * path + right;
#pragma unroll
      for (int row = 1; row < 1 << left; row *= 2) {
#pragma unroll
        for (int i = 0; i < row; ++i) node.keys[row + i] = right ? node.keys[3 * row + i] : node.keys[2 * row + i];
      }
    }
  }
  while (range.low < range.high) range.step(precedes(sorted.one(range.middle()), needle, if_equal));
  return range.low;
}

template <int Steps, class Needles, class Sorted, class Store>
__device__ __forceinline__ void search_needles(const SearchParams& params, Needles needles, Sorted sorted,
                                               Store store) {
  using Node = SearchNode<typename Needles::Item, Steps>;
  const u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x;
  if (params.builds) return build_tree<Steps, Node>(params, index, sorted);
  if (index >= params.needles.get()) return;

  const auto needle = needles.one(index);
  const u64 count = params.sorted.get();
  // Probes that hit in the cache cost less than the arithmetic on 64-bit indices.
  store.one(index, count >> 31 == 0 ? u64(count_before<Steps, Node>(params, sorted, u32(count), needle))
                                    : count_before<Steps, Node>(params, sorted, count, needle));
}

}  // namespace upsweep
