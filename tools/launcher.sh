# shellcheck shell=bash
# Sourced by the scripts that run a folder of kernels on a GPU. Each file there defines
# `void launch(const float* in, float* out)`, which launches one block once.

# kernel_names FOLDER prints their names, in the order in which they are launched.
kernel_names() { basename --multiple --suffix=.cu "$1"/*.cu; }

# build_launcher FOLDER OUTPUT_FOLDER NVCC_OPTION... links them all into the program OUTPUT_FOLDER/launcher, because
# starting CUDA or the profiler takes longer than a kernel. Its main function is read from standard input, and finds the
# launch functions in the array `launches`.
build_launcher() {
  local folder=$1 output=$2 names
  shift 2
  mapfile -t names < <(kernel_names "$folder")
  mkdir -p "$output"
  {
    printf 'void launch_%s(const float*, float*);\n' "${names[@]}"
    echo "void (*launches[])(const float*, float*) = {$(printf 'launch_%s, ' "${names[@]}")};"
    cat
  } >"$output/main.cu"
  kernel_names "$folder" | xargs -P "$(nproc)" -I NAME \
    nvcc -std=c++17 "$@" -Dlaunch=launch_NAME -c "$folder/NAME.cu" -o "$output/NAME.o"
  nvcc "$@" "$output/main.cu" "$output"/*.o -o "$output/launcher"
}
