#!/usr/bin/env bash
# Checks on a GPU that the best fix of each kernel writes the same output, and saves the wavefronts that it promises.
#
#   tools/check-fixes.sh write FOLDER KERNEL.cu...   needs build/bin/bankscope, or $BANKSCOPE
#   tools/check-fixes.sh run FOLDER [ARCH]           needs nvcc, ncu and a GPU; prints a Markdown table
#
# A kernel defines `void launch(const float* in, float* out)`, or else has its file's name, takes `in` and `out` first,
# and gives its launch on a `#pragma bankscope` line.
set -euo pipefail

tools=$(dirname "$0")
step=${1:?usage: check-fixes.sh write|run FOLDER ...}
folder=${2:?name a folder}
shift 2

setting() { sed -n "/^#pragma bankscope/s/.* $2(\([^)]*\)).*/\1/p" "$1"; }

with_launch() {
  cat "$1"
  grep -q '^void launch(' "$1" && return
  local bytes argument
  bytes=$(setting "$1" dynamic_smem)
  argument=$(setting "$1" arg)
  echo "void launch(const float* in, float* out) {"
  echo "  $2<<<1, dim3($(setting "$1" block)), ${bytes:-0}>>>(in, out${argument:+,${argument#*,}});"
  echo "}"
}

write() {
  mkdir -p "$folder"/{before,after,predicted}
  for file in "$@"; do
    name=$(basename "$file" .cu)
    report=$("${BANKSCOPE:-build/bin/bankscope}" fix "$file" --json -o "$folder/fixed")
    cmp -s "$file" "$folder/fixed" && continue
    with_launch "$file" "$name" > "$folder/before/$name.cu"
    with_launch "$folder/fixed" "$name" > "$folder/after/$name.cu"
    # The first title is the best fix's, and the first two counts are those before and after it.
    awk -F '": ' '/"title"/ && !title { title = substr($2, 2, length($2) - 3) }
                  /"compiled"/ { counts[n++] = $2 + 0 }
                  END { printf "`%s` | %d → %d\n", title, counts[0], counts[1] }' <<< "$report" > "$folder/predicted/$name"
  done
}

# Prints a hash of each kernel's output, for inputs that differ from place to place.
outputs() {
  local build
  build=$(mktemp -d -p "$work")
  {
    printf 'void launch_%s(const float*, float*);\n' "${names[@]}"
    cat << 'END'
#include <cstdio>
#include <string>
#include <vector>
int main() {
  std::vector<float> values(1 << 20);
  for (unsigned i = 0; i < values.size(); ++i) values[i] = (i * 2654435761u >> 20) / 64.0f;
  std::string written(values.size() * sizeof(float), 0);
  float *in, *out;
  if (cudaMalloc(&in, written.size()) || cudaMalloc(&out, written.size())) return 1;
  cudaMemcpy(in, values.data(), written.size(), cudaMemcpyDefault);
  const auto check = [&](void (*launch)(const float*, float*)) {
    cudaMemset(out, 0, written.size());
    launch(in, out);
    if (cudaGetLastError() || cudaMemcpy(&written[0], out, written.size(), cudaMemcpyDefault)) exit(1);
    if (written.find_first_not_of('\0') == std::string::npos) puts("empty");
    else printf("%zx\n", std::hash<std::string>{}(written));
  };
END
    printf '  check(launch_%s);\n' "${names[@]}"
    echo '}'
  } > "$build/main.cu"
  printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I NAME \
    nvcc -std=c++17 -O3 -arch="$arch" -Dlaunch=launch_NAME -c "$folder/$1/NAME.cu" -o "$build/NAME.o"
  nvcc -arch="$arch" "$build/main.cu" "$build"/*.o -o "$build/all"
  "$build/all"
}

# Prints each kernel's wavefronts as compiled.
wavefronts() {
  "$tools/profile-kernels.sh" "$folder/$1" "$arch" |
    awk -F '"compiled"' 'NF == 2 { n = split($2, counts, /[^0-9]+/); for (sum = 0; n > 0; n--) sum += counts[n]; print sum }'
}

run() {
  arch=${1:-sm_90}
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  names=()
  for file in "$folder"/before/*.cu; do names+=("$(basename "$file" .cu)"); done
  for side in before after; do
    outputs $side > "$work/$side.outputs" &
    wavefronts $side > "$work/$side.wavefronts"
    wait $!
  done
  echo '| kernel | best fix | predicted | profiled | output |'
  echo '|---|---|---|---|---|'
  printf '%s\n' "${names[@]}" | paste - "$work"/{before,after}.wavefronts "$work"/{before,after}.outputs |
    while read -r name before after first second; do
      output=differs
      [ "$first" = "$second" ] && output=same
      [ "$first" = empty ] && output=empty
      echo "| \`$name\` | $(cat "$folder/predicted/$name") | $before → $after | $output |"
    done
}

case $step in
  write) write "$@" ;;
  run) run "$@" ;;
  *) echo "check-fixes.sh: the first argument is write or run" >&2 && exit 2 ;;
esac
