cmake_minimum_required(VERSION 3.23)
project(Bankscope VERSION 1.0.0 DESCRIPTION "See how CUDA shared memory serves a warp" LANGUAGES CXX)

option(BANKSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(BANKSCOPE_UNITY "Compile the files of each folder as one unit" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Qt's moc reads only headers, so it need not wait until the layers below are built.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # At -O3 GCC 12 warns falsely about joining strings. Of that level, loops over 32 lanes need only the vectoriser.
  string(REPLACE "-O3" "-O2 -fvect-cost-model=dynamic" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  # With a large precompiled header, GCC would spend a tenth of its time collecting its own garbage.
  add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:--param=ggc-min-heapsize=1000000>")
endif()

include(GNUInstallDirs)
if(EMSCRIPTEN)
  set(BANKSCOPE_PLATFORM web)
  include(cmake/WebDependencies.cmake)
else()
  set(BANKSCOPE_PLATFORM desktop)
  include(cmake/Dependencies.cmake)
endif()
include(cmake/Layers.cmake)

add_subdirectory(core)
add_subdirectory(cuda)
add_subdirectory(app)

if(BANKSCOPE_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()

if(EMSCRIPTEN)
  add_subdirectory(web)
else()
  add_subdirectory(packaging)
endif()
