// Loads the rows of a kernel table and launches them as RadixSort does for one segment, with the rows given.
#pragma once

#include <algorithm>
#include <fstream>
#include <functional>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "sort_rival.h"

struct Row {
  std::string name, form, stage;
  int key, payload, threads, items, blocks, window, bins, run, prefetch, shared;
  cudaKernel_t kernel;

  static inline std::function<void(const Row&)> after_launch;

  uint64_t tile() const { return threads * items; }

  void launch(uint64_t grid, std::vector<uint64_t> fields) const {
    fields.resize(fields.size() + 8);  // An open gate.
    void* parameter = fields.data();
    require(cudaLaunchKernel(kernel, grid, threads, &parameter, shared, cudaStreamPerThread));
    if (after_launch) after_launch(*this);
  }
};

// With CARD_KIB set to a smaller card's shared memory for each multiprocessor, such as 100 or 64, a row asks for so much
// that no more of its blocks run at once than would there. False if it does not fit there.
inline bool fit_to_card(Row& row) {
  const char* setting = std::getenv("CARD_KIB");
  if (!setting) return true;
  const int theirs = std::atoi(setting) << 10;
  const int reserved = theirs > 64 << 10 ? 1024 : 0;
  const int resident = theirs / (row.shared + reserved);
  if (resident == 0) return false;
  int ours;
  require(cudaDeviceGetAttribute(&ours, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
  row.shared = std::max(row.shared, ours / (resident + 1));
  return true;
}

// A row's machine code is <cubins>/<name>.cubin.
inline std::vector<Row> load_rows(const std::string& table, const std::string& cubins) {
  std::vector<Row> rows;
  std::ifstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line.substr(0, line.find('#')));
    Row row;
    if (!(cells >> row.name >> row.form >> row.stage >> row.key >> row.payload >> row.threads >>
          row.items >> row.blocks >> row.window >> row.bins >> row.run >> row.prefetch >> row.shared)) {
      continue;
    }
    if (row.stage == "bound" || !fit_to_card(row)) continue;
    cudaLibrary_t library;
    const std::string file = cubins + "/" + row.name + ".cubin";
    require(cudaLibraryLoadFromFile(&library, file.c_str(), 0, 0, 0, 0, 0, 0));
    require(cudaLibraryGetKernel(&row.kernel, library, row.name.c_str()));
    require(cudaKernelSetAttributeForDevice(row.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                            row.shared, 0));
    rows.push_back(row);
  }
  return rows;
}

// The head of FinishPlan in radix_plan.cuh.
struct FinishPlan {
  uint32_t low_places, swept_to_spare, long_groups, claimed_groups, sorted_by_digits;
};

// With a block row it needs no other. Without a finish row it sweeps every place.
struct Sorter {
  const Row *block, *plan, *sweep, *cut, *finish, *overflow;
  uint64_t portion_limit = (1 << 30) - 1;

  // Returns where the finish's plan is, or null.
  const char* sort(const Problem& problem, Columns in, Columns out,
                   const std::function<char*(uint64_t)>& scratch) const {
    const auto field = [](const char* address) { return reinterpret_cast<uint64_t>(address); };
    const auto ceil_div = [](uint64_t a, uint64_t b) { return (a + b - 1) / b; };
    static const uint64_t multiprocessors = [] {
      int value;
      require(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
      return value;
    }();
    const uint64_t count = problem.count;
    const uint64_t places = problem.key_bytes;
    const uint64_t payload_bytes = problem.payload_bytes;
    const uint64_t floating = problem.number == Number::kFloat;
    const uint64_t sign = problem.number == Number::kSigned ? uint64_t{1} << (8 * places - 1) : 0;
    const uint64_t flip = problem.descending ? ~sign : sign;
    if (block) {
      const bool in_place = in.keys == out.keys || (payload_bytes && in.payload == out.payload);
      block->launch(in_place ? 1 : std::min(ceil_div(count, 128), multiprocessors * block->blocks),
                    {field(in.keys), field(in.payload), field(out.keys), field(out.payload),
                     count, floating, flip, payload_bytes});
      return nullptr;
    }

    const uint64_t tile = sweep->tile();
    const uint64_t portion = portion_limit / tile * tile;
    const uint64_t portions = ceil_div(count, portion);
    const uint64_t window_items = finish ? finish->threads * finish->window : 0;
    const uint64_t windows = finish ? ceil_div(count, window_items) : 0;
    const uint64_t bins_at = ceil_div(count, tile) * 1024;
    const uint64_t passes_at = bins_at + (portions + 1) * places * 2048;
    const uint64_t groups_at = passes_at + places * 48;
    const uint64_t long_windows_at = groups_at + windows * 16;
    const uint64_t finish_at = long_windows_at + windows * 4;
    const uint64_t counters_at = finish_at + 28;
    const uint64_t control_bytes = counters_at + (portions * places + 1) * 4;
    const uint64_t spare_keys = field(scratch(count * places));
    const uint64_t spare_payload = payload_bytes ? field(scratch(count * payload_bytes)) : 0;
    char* const memory = scratch(control_bytes);
    const uint64_t control = field(memory);

    require(cudaMemsetAsync(memory, 0, control_bytes, cudaStreamPerThread));
    plan->launch(std::min(ceil_div(count, plan->tile()), multiprocessors * plan->blocks),
                 {field(in.keys), field(in.payload), field(out.keys), field(out.payload),
                  spare_keys, spare_payload, count, floating, flip, control + bins_at,
                  control + passes_at, control + counters_at, control + finish_at,
                  finish ? finish->tile() : 0, 0, 1, 0});
    for (uint64_t place = 0; place < places; ++place) {
      for (uint64_t index = 0; index < portions; ++index) {
        const uint64_t first = index * portion;
        const uint64_t size = std::min(portion, count - first);
        const uint64_t launch = index * places + place;
        const uint64_t bins = control + bins_at + launch * 2048;
        sweep->launch(ceil_div(size, tile),
                      {control + passes_at + place * 48, place, floating, first, size,
                       bins, bins + places * 2048,
                       control + first / tile * 1024, control + counters_at + (launch + 1) * 4, 0, 1});
      }
    }
    if (!finish) return nullptr;
    const std::vector<uint64_t> fields{field(out.keys), field(out.payload), spare_keys, spare_payload,
                                       count, floating, flip, payload_bytes, control + finish_at,
                                       window_items, control + groups_at, control + long_windows_at, 0, 1};
    cut->launch(ceil_div(2 * windows, cut->threads), fields);
    finish->launch(windows, fields);
    overflow->launch(std::min(windows, multiprocessors * overflow->blocks), fields);
    return memory + finish_at;
  }
};

// Block and finish rows with a payload serve both of its widths, and plan and cut rows serve all.
inline bool serves(const Row& row, int payload_bytes) {
  if (row.stage == "plan" || row.stage == "cut") return true;
  if (row.stage == "block" || row.stage == "finish") return (row.payload != 0) == (payload_bytes != 0);
  return row.payload == payload_bytes;
}

// Sorts with `row`, and with the first rows of `rows` that it needs beside it. A sweep row sorts with no finish.
inline Sorter sorter_for(const Row& row, int payload_bytes, const std::vector<Row>& rows) {
  const auto pick = [&](const char* stage) {
    if (row.stage == stage) return &row;
    return &*std::find_if(rows.begin(), rows.end(), [&](const Row& other) {
      return other.stage == stage && other.key == row.key && serves(other, payload_bytes);
    });
  };
  if (row.stage == "block") return {&row};
  if (row.stage == "sweep") return {nullptr, pick("plan"), &row};
  return {nullptr, pick("plan"), pick("sweep"), pick("cut"), pick("finish"), pick("overflow")};
}

// Rows are chosen by the regular expression in the environment variable ROWS, if it is set.
inline bool is_chosen(const Row& row) {
  const char* pattern = std::getenv("ROWS");
  return !pattern || std::regex_search(row.name, std::regex(pattern));
}
