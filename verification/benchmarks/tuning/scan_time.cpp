// Checks and times rows of the scan, select, partition and segmented_scan tables beside CUB.
//
//   scan_time ROWS CUBINS COLUMN...
//
// A line of ROWS is: name, work, threads, items in a tile, blocks on a multiprocessor (0 for one a tile).
// A column is LOG2_ITEMS:RUN_LENGTH:PREFETCH_KIB, and a cell CUB's time over ours.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <vector>

#include "scan_rival.h"

namespace {

struct Row {
  std::string name, work;
  int threads, tile_items, blocks;
  cudaKernel_t kernel;
  std::string cells;
};

constexpr size_t kMostItems = (1 << 28) + (1 << 20);
constexpr size_t kWorkspaceBytes = 64 << 20;

template <class T>
T* allocate(size_t count) {
  T* memory;
  CHECK(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

Outputs allocate_outputs() { return {allocate<int64_t>(kMostItems), allocate<int32_t>(kMostItems), allocate<int64_t>(1)}; }

int64_t count_of(const Outputs& out) {
  int64_t count;
  CHECK(cudaMemcpy(&count, out.count, sizeof count, cudaMemcpyDeviceToHost));
  return count;
}

float median_ms(const std::function<void()>& call) {
  constexpr int kCalls = 7;
  static cudaEvent_t events[kCalls + 1];
  for (cudaEvent_t& event : events) {
    if (!event) CHECK(cudaEventCreate(&event));
    call();
    CHECK(cudaEventRecord(event));
  }
  CHECK(cudaDeviceSynchronize());
  float times[kCalls];
  for (int i = 0; i < kCalls; ++i) CHECK(cudaEventElapsedTime(times + i, events[i], events[i + 1]));
  std::sort(times, times + kCalls);
  return times[kCalls / 2];
}

bool is_scan(const std::string& work) { return work == "i32" || work == "f32" || work == "i64" || work == "segmented"; }
bool has_keys(const std::string& work) { return work == "runs" || work == "lengths"; }

void launch(const Row& row, const Inputs& in, const Outputs& out, uint64_t n, uint64_t prefetch_kib) {
  static char* workspace;
  static uint64_t epoch;
  static int multiprocessors;
  if (!workspace) {
    CHECK(cudaMemset(workspace = allocate<char>(kWorkspaceBytes), 0, kWorkspaceBytes));
    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  }
  const auto word = [](const void* address) { return uint64_t(address); };
  const uint64_t distance = (prefetch_kib << 10) / (row.work == "i64" || row.work == "runs" || row.work == "segmented" ? 8 : 4);
  const uint64_t count = word(out.count);
  std::vector<uint64_t> params{word(in.values), word(in.keys), word(out.values), word(out.keys), n, 0,
                               word(workspace), word(workspace + 256), ++epoch, distance};
  if (is_scan(row.work) || has_keys(row.work)) params.push_back(0);
  if (!is_scan(row.work) || row.work == "segmented") params.insert(params.end(), {row.work == "partition" ? count : n, count, 0});
  const int tiles = (n + row.tile_items - 1) / row.tile_items * (row.work == "partition" ? 2 : 1);
  params.resize(params.size() + 8);  // An open gate.
  void* argument = params.data();
  CHECK(cudaLaunchKernel(row.kernel, row.blocks ? std::min(tiles, row.blocks * multiprocessors) : tiles, row.threads, &argument));
}

bool agree(const std::string& work, const Outputs& ours, const Outputs& rivals, int64_t n) {
  if (is_scan(work)) return same_words(ours.values, rivals.values, work == "i64" ? 2 * n : n, 2 * n);
  const int64_t count = count_of(rivals);
  return count_of(ours) == count && same_words(ours.values, rivals.values, work == "partition" ? n : count, count) &&
         (!has_keys(work) || same_words(ours.keys, rivals.keys, count, count));
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Row> rows;
  std::ifstream table(argv[1]);
  for (Row row; table >> row.name >> row.work >> row.threads >> row.tile_items >> row.blocks;) {
    cudaLibrary_t library;
    CHECK(cudaLibraryLoadFromFile(&library, (argv[2] + ("/" + row.name) + ".cubin").c_str(), 0, 0, 0, 0, 0, 0));
    CHECK(cudaLibraryGetKernel(&row.kernel, library, row.name.c_str()));
    rows.push_back(row);
  }
  const Inputs in{allocate<int64_t>(kMostItems), allocate<int32_t>(kMostItems)};
  const Outputs ours = allocate_outputs(), rivals = allocate_outputs();
  bool all_agree = true;
  printf("%-34s", "");
  for (int column = 3; column < argc; ++column) printf(" %10s", argv[column]);
  puts("");
  for (const Row& row : rows) {
    printf("%-34s", row.name.c_str());
    for (int column = 3; column < argc; ++column) {
      double log2_items;
      int run_length, prefetch_kib;
      if (sscanf(argv[column], "%lf:%d:%d", &log2_items, &run_length, &prefetch_kib) != 3) return 2;
      const int n = std::exp2(std::min(log2_items, 28.0));
      generate(row.work, in, n, run_length);
      const float rival_ms = median_ms([&] { run_rival(row.work, in, rivals, n); });
      CHECK(cudaMemset(ours.values, 0x5a, 8l * n));
      CHECK(cudaMemset(ours.keys, 0x5a, 4l * n));
      const float ms = median_ms([&] { launch(row, in, ours, n, prefetch_kib); });
      const bool is_right = agree(row.work, ours, rivals, n);
      is_right ? printf(" %10.3f", rival_ms / ms) : printf(" %10s", "WRONG");
      all_agree &= is_right;
    }
    puts("");
    fflush(stdout);
  }
  return !all_agree;
}
