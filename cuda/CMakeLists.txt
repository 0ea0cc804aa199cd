# What the probe and its client share. It leaves the model's few functions for each of them to link.
add_library(protocol STATIC json_forms.cpp protocol.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "BANKSCOPE_VERSION=\"${PROJECT_VERSION}\"")
target_include_directories(protocol PUBLIC . ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(protocol PUBLIC bankscope_warnings tl::expected nlohmann_json::nlohmann_json)

# All of the probe that needs no CUDA, so tests can put stand-in GPUs under it.
add_library(probe_server OBJECT server.cpp)
target_link_libraries(probe_server PUBLIC protocol PRIVATE fmt::fmt-header-only)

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

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "The GPUs that the probe holds code for")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)

# The probe is one file that needs only the driver, so it holds its own copy of the model's checks, and its runtimes.
set(model ${PROJECT_SOURCE_DIR}/core/model)
add_executable(bankscope-probe
  main.cpp cuda_gpus.cpp kernels.cu ${model}/arch.cpp ${model}/op.cpp ${model}/request.cpp)
target_include_directories(bankscope-probe SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(bankscope-probe PRIVATE probe_server fmt::fmt-header-only)
target_link_options(bankscope-probe PRIVATE "$<$<PLATFORM_ID:Linux>:-static-libstdc++;-static-libgcc;-Wl,--gc-sections>")
set_target_properties(bankscope-probe PROPERTIES CUDA_RUNTIME_LIBRARY Static)
install(TARGETS bankscope-probe COMPONENT probe)
