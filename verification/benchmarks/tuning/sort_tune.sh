#!/usr/bin/env bash
# Checks and times the sort's kernels beside CUB, on a machine with nvcc and a GPU.
#
#   sort_tune.sh check all|few|huge   every row of sort.kernels against CUB
#   sort_tune.sh sanitize             the same under compute-sanitizer's memcheck and racecheck
#   sort_tune.sh time COLUMN...       every row of sort.kernels; a column is 28, 23.5k or 28f:gaussian, say
#   sort_tune.sh sweep COLUMN...      those rows and the candidates below
#
# ROWS, a regular expression, chooses among the rows. CARD_KIB=100 imitates a card with that much shared
# memory. sort_time.cpp explains the columns.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
export kernels=$here/../../../cu-kernels/src/main/cuda
export work=$here/../target/sort-tuning

sweep_candidates() {
  local key payload shape threads items blocks window prefetch
  for key in 4 8; do for payload in 0 4 8; do
    local widest=$((key > payload ? key : payload))
    local shapes="256,37,3 256,45,3 256,53,3 256,63,2 384,30,3 384,46,2 384,54,2 512,31,2 512,39,2"
    ((widest == 4)) || shapes="256,27,3 256,31,3 256,43,2 384,22,2 384,26,2 512,19,2"
    for shape in $shapes; do for window in 2 4; do for prefetch in 0 32; do
      IFS=, read -r threads items blocks <<<"$shape"
      echo "sweep_k${key}_p${payload}_${threads}x${items}x${blocks}_w${window}_f$prefetch precompiled sweep" \
        "$key $payload $threads $items $blocks $window 0 0 $prefetch $((threads * (32 + items * widest) + 2656))"
    done; done; done
  done; done
}

finish_candidates() {
  local key payload shape threads items blocks window bins run
  for key in 4 8; do for payload in 0 8; do
    local word=$((payload ? 8 : key))
    local shapes="256,38,3,32,28 256,38,3,32,20 256,24,4,16,12 512,19,2,16,12"
    ((word == 4)) || shapes="256,38,2,32,28 256,25,3,16,20 384,26,2,22,20 512,19,2,16,12"
    for shape in $shapes; do for run in 9 11 13 17; do
      IFS=, read -r threads items blocks window bins <<<"$shape"
      local interpolation=$((threads * (4 * bins + items * word) + 512))
      local digits=$((threads * (32 + items * (key + 2)) + 32))
      echo "finish_k${key}_p${payload}_${threads}x${items}x${blocks}_b${bins}_r$run precompiled finish $key $payload" \
        "$threads $items $blocks $window $bins $run 64 $((interpolation > digits ? interpolation : digits))"
    done; done
  done; done
}

compile_row() {
  local IFS=,
  printf '#include "sort.cu"\nUPSWEEP_KERNEL(%s,%s)\n' "$1" "${*:3}" >"$work/$1.cu"
  nvcc -std=c++17 -O3 -arch=native -cubin -I"$kernels" "$work/$1.cu" -o "$work/$1.cubin"
}
export -f compile_row

# CUB is slow to compile, so the programs are rebuilt only when their sources change.
compile_programs() {
  [[ -x $work/sort_time && -z $(find "$here" -name 'sort_*.[ch]*' -newer "$work/sort_time") ]] && return
  local nvcc=(nvcc -std=c++17 -O3 -arch=native --extended-lambda --default-stream per-thread)
  "${nvcc[@]}" -c "$here/sort_rival.cu" -o "$work/sort_rival.o"
  for program in sort_check sort_time; do
    "${nvcc[@]}" "$here/$program.cpp" "$work/sort_rival.o" -o "$work/$program"
  done
}

mode=${1:-}
[[ $mode =~ ^(check|sanitize|time|sweep)$ ]] || { sed -n '2,10s/^# \?//p' "$0" >&2; exit 2; }
shift
mkdir -p "$work"
table=$work/rows
sed -n 's/ *#.*//; /precompiled/p' "$kernels/sort.kernels" >"$table"
[[ $mode != sweep ]] || { sweep_candidates; finish_candidates; } | grep -E "${ROWS:-.}" >>"$table"
compile_programs
xargs -P "$(nproc)" -L 1 bash -c 'compile_row "$@"' _ <"$table"

case $mode in
  check) "$work/sort_check" "$table" "$work" "$@" ;;
  time | sweep) "$work/sort_time" "$table" "$work" "$@" ;;
  sanitize)
    for tool in memcheck racecheck; do
      compute-sanitizer --tool $tool --error-exitcode 1 --kernel-name kns=sort_ "$work/sort_check" "$table" "$work" few
    done
    ;;
esac
