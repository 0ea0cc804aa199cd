# What the probe and its client share. It leaves the model's few functions for each of them to link.
add_library(protocol STATIC job_forms.cpp json_forms.cpp protocol.cpp version.cpp)
bankscope_unite_folders(protocol)
target_compile_definitions(protocol PRIVATE "BANKSCOPE_VERSION=\"${PROJECT_VERSION}\"")
target_include_directories(protocol PUBLIC . ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(protocol PUBLIC bankscope_warnings tl::expected nlohmann_json::nlohmann_json)

if(EMSCRIPTEN)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(BANKSCOPE_NVCC nvcc HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  if(NOT BANKSCOPE_NVCC)
    message(NOTICE "No nvcc was found, so all but bankscope-probe is built.")
    return()
  endif()
  # An nvcc that is too old, or that refuses this C++ compiler, must not keep the rest from being built.
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/trial.cu "#include <string_view>\nstatic_assert(__CUDACC_VER_MAJOR__ >= 12);\n")
  execute_process(COMMAND ${BANKSCOPE_NVCC} -std=c++17 -c trial.cu WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE reason)
  if(failed)
    message(NOTICE "${BANKSCOPE_NVCC} is not a working nvcc 12 or later, so all but bankscope-probe is built.\n${reason}")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${BANKSCOPE_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
endif()

set(CMAKE_CUDA_STANDARD 17)
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  enable_language(CUDA)
else()
  # The GPUs are named afterwards, or CMake would compile its own trial program for each of them.
  enable_language(CUDA)
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "The GPUs that the probe holds code for" FORCE)
endif()

# The probe is one file that needs only the driver, so it holds its own copy of the model's checks, and its runtimes.
set(model ${PROJECT_SOURCE_DIR}/core/model)
add_executable(bankscope-probe
  main.cpp server.cpp grid_rounds.cpp cuda_gpus.cpp cuda_bench.cpp kernels.cu buffer_kernels.cu
  ${model}/arch.cpp ${model}/op.cpp ${model}/request.cpp)
# Its C++ is one unit, so that its copy of fmt is compiled once.
set_target_properties(bankscope-probe PROPERTIES UNITY_BUILD ${BANKSCOPE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(bankscope-probe SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(bankscope-probe PRIVATE protocol fmt::fmt-header-only ${CMAKE_DL_LIBS})
bankscope_optimise_lightly(bankscope-probe)
target_link_options(bankscope-probe PRIVATE "$<$<PLATFORM_ID:Linux>:-static-libstdc++;-static-libgcc;-Wl,--gc-sections>")
set_target_properties(bankscope-probe PROPERTIES CUDA_RUNTIME_LIBRARY Static)
install(TARGETS bankscope-probe COMPONENT probe)

# all-major has PTX only for the newest GPU. With the oldest one's too, the driver can build the probe's kernels for any
# GPU between them, such as a Jetson, that runs none of the finished code.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "all-major")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "compute_[0-9]+" oldest "${known}")
  target_compile_options(bankscope-probe PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=${oldest},code=${oldest}>")
endif()
