#!/usr/bin/env bash
# Prints, as JSON, the shared-memory wavefronts that Nsight Compute counts in each kernel of a folder: as written
# (nvcc -G) and as compiled (nvcc -O3). Each file defines `void launch(const float* in, float* out)`, which launches
# one block once. Needs nvcc, ncu and access to the GPU's counters.
#
#   tools/profile-kernels.sh tests/data/kernels/production [ARCH]
set -euo pipefail

folder=${1:?usage: profile-kernels.sh FOLDER [ARCH]}
arch=${2:-sm_90}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

names=()
for file in "$folder"/*.cu; do names+=("$(basename "$file" .cu)"); done

# One program launches them all, because starting the profiler takes longer than profiling.
{
  printf 'void launch_%s(const float*, float*);\n' "${names[@]}"
  echo 'int main() {'
  echo '  float *in, *out;'
  echo '  if (cudaMalloc(&in, 1 << 24) || cudaMalloc(&out, 1 << 24) || cudaMemset(in, 0x3c, 1 << 24)) return 1;'
  printf '  launch_%s(in, out);\n' "${names[@]}"
  echo '  return cudaGetLastError() || cudaDeviceSynchronize();'
  echo '}'
} > "$work/main.cu"

# These are computed from addresses. The l1tex__ counters also count passes lost to other traffic.
metrics=$(printf 'smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_%s.sum,' ld ldsm st stsm ldgsts atom)

# Prints one line of JSON for each kernel.
profile() {
  local build=$work/build$1
  mkdir "$build"
  printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I NAME \
    nvcc -std=c++17 -arch="$arch" "$1" -Dlaunch=launch_NAME -c "$folder/NAME.cu" -o "$build/NAME.o"
  nvcc -arch="$arch" "$work/main.cu" "$build"/*.o -o "$build/all"
  ncu --clock-control none --metrics "${metrics%,}" "$build/all" | awk -v kernels="${#names[@]}" '
    /_op_(ld|ldsm)\.sum/ { gsub(",", "", $NF); load += $NF; seen++ }
    /_op_(st|stsm|ldgsts)\.sum/ { gsub(",", "", $NF); store += $NF; seen++ }
    /_op_atom\.sum/ { gsub(",", "", $NF); atomic += $NF; seen++ }
    seen == 6 {
      printf "{\"load\": %d, \"store\": %d, \"atomic\": %d}\n", load, store, atomic
      load = store = atomic = seen = 0
      kernels--
    }
    END { if (kernels != 0) { print "ncu did not report one launch for each file" > "/dev/stderr"; exit 1 } }'
}

profile -G > "$work/written"
profile -O3 > "$work/compiled"
echo '{'
printf '%s\n' "${names[@]}" | paste - "$work/written" "$work/compiled" |
  awk -F '\t' '{ printf "%s  \"%s\": {\"written\": %s, \"compiled\": %s}", (NR > 1 ? ",\n" : ""), $1, $2, $3 }'
printf '\n}\n'
