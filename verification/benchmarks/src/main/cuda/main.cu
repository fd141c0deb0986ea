// The rival: times CUB and Thrust on the benchmark's inputs. It prints CUB's version, and then
// answers requests on standard input, which Rival.java makes. Fields are separated by tabs.
//   request:        workload, input, items, most repeats, budget in ms, "device" or "wall"
//   for each form:  form, milliseconds, checksum
//   last:           done
// Any failure ends the process, so that the next request starts with a sound context.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/version.cuh>
#include <iostream>
#include <map>
#include <sstream>

#include "harness.cuh"

// That of newer.cu.
extern const int newer_cub_version;

namespace {

constexpr int request_limit_seconds = 20;
constexpr double slow_call_milliseconds = 100;

std::map<std::string, std::function<void(Run&)>>& registry() {
  static std::map<std::string, std::function<void(Run&)>> workloads;
  return workloads;
}

std::multimap<size_t, void*> spare_memory;

void free_spare_memory() {
  for (const auto& block : spare_memory) CHECK(cudaFree(block.second));
  spare_memory.clear();
}

void* allocate(size_t bytes) {
  if (auto spare = spare_memory.extract(bytes)) return spare.mapped();
  void* address;
  if (cudaMalloc(&address, bytes) != cudaSuccess) {
    cudaGetLastError();
    free_spare_memory();
    CHECK(cudaMalloc(&address, bytes));
  }
  return address;
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double wall_milliseconds(cudaStream_t stream, const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  CHECK(cudaStreamSynchronize(stream));
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// As Timing.java does it.
double median_milliseconds(const Run& run, const std::function<void()>& call) {
  CHECK(cudaDeviceSynchronize());
  double once, spent = 0;
  do {
    spent += once = wall_milliseconds(run.stream, call);
  } while (spent < run.budget_milliseconds / 6);
  const int least = once > slow_call_milliseconds ? 1 : 3;
  std::vector<double> times(
      std::max(least, int(std::min<double>(run.most_repeats, run.budget_milliseconds / once))));
  if (run.to_completion) {
    for (double& time : times) time = wall_milliseconds(run.stream, call);
    return median(times);
  }

  std::vector<cudaEvent_t> events(times.size() + 1);
  for (auto& event : events) CHECK(cudaEventCreate(&event));
  for (size_t i = 0; i < events.size(); i++) {
    if (i > 0) call();
    CHECK(cudaEventRecord(events[i], run.stream));
  }
  CHECK(cudaStreamSynchronize(run.stream));
  for (size_t i = 0; i < times.size(); i++) {
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, events[i], events[i + 1]));
    times[i] = milliseconds;
  }
  for (auto event : events) CHECK(cudaEventDestroy(event));
  return median(times);
}

void copy(Run& run) {
  const Ints in(run.n, run.input), out(run.n);
  run.time("cudaMemcpyAsync", out, [&] {
    CHECK(cudaMemcpyAsync(out.data, in.data, in.bytes, cudaMemcpyDeviceToDevice, run.stream));
  }, [&] { return out.sum(); });
}

const Workloads workloads{{"copy", copy}};

}  // namespace

void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) {
    std::printf("%s: %s\n", call, cudaGetErrorString(status));
    std::exit(1);
  }
}

Memory::Memory(size_t bytes) : address(allocate(bytes)), bytes(bytes) { fill(); }
Memory::~Memory() { spare_memory.emplace(bytes, address); }
void Memory::fill(int byte) const { CHECK(cudaMemset(address, byte, bytes)); }

Workloads::Workloads(
    std::initializer_list<std::pair<const char*, std::function<void(Run&)>>> workloads) {
  registry().insert(workloads.begin(), workloads.end());
}

void Run::time(const std::string& form, const Memory& out, const std::function<void()>& call,
               const std::function<uint64_t()>& checksum) const {
  out.fill();
  const double milliseconds = median_milliseconds(*this, call);
  std::printf("%s\t%.6f\t%lld\n", form.c_str(), milliseconds, (long long)checksum());
}

void Run::answer(uint64_t checksum) const {
  std::printf("untimed\tNaN\t%lld\n", (long long)checksum);
}

void Run::time_sorts(const Memory& out, const std::function<void(SortMethod)>& call,
                     const std::function<uint64_t()>& checksum) const {
  time("radix sort", out, [&] { call(SortMethod::radix); }, checksum);
  // Beyond this, merge sort is several times slower than radix sort.
  if (n <= 1 << 20) time("merge sort", out, [&] { call(SortMethod::merge); }, checksum);
}

int main(int argc, char**) {
  if (argc > 1) {
    std::printf("Reads requests from standard input. Its workloads:\n");
    for (const auto& workload : registry()) std::printf("%s\n", workload.first.c_str());
    return 2;
  }
  // So that no kernel's first call, which may decide its number of repeats, includes loading it.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Run run{};
  // A blocking stream, so that it is ordered with the harness's work on the default stream.
  CHECK(cudaStreamCreate(&run.stream));
  std::printf("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  if (newer_cub_version != CUB_VERSION) {
    std::printf(", and %d.%d for top-k and rows", newer_cub_version / 100000, newer_cub_version / 100 % 1000);
  }
  std::printf("\n");
  for (std::string line; std::getline(std::cin, line);) {
    const int last_n = run.n;
    std::istringstream fields(line);
    std::string label, clock;
    std::getline(fields, label, '\t');
    fields >> run.input >> run.n >> run.most_repeats >> run.budget_milliseconds >> clock;
    if (!fields || registry().count(label) == 0) {
      std::printf("There is no such workload, or a field is missing: %s\n", label.c_str());
      return 2;
    }
    alarm(request_limit_seconds);
    if (run.n != last_n) free_spare_memory();
    // The most is a radix sort's, of 12-byte pairs.
    const Memory scratch(size_t{14} * run.n + (128 << 20));
    run.to_completion = clock == "wall";
    run.scratch = scratch.address;
    run.bytes = scratch.bytes;
    registry().at(label)(run);
    CHECK(cudaDeviceSynchronize());
    alarm(0);
    std::printf("done\n");
  }
}
