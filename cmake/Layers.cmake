# A layer is a folder of core/ or app/, built as one library. It may include only the layers before it in this list.
set(BANKSCOPE_LAYERS model trace script analysis edit explore figure gpu lessons cli window)

# What every target of a kind shares: warnings, libraries and one precompiled header.
function(bankscope_base name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS;PRECOMPILES")
  set(stub ${PROJECT_BINARY_DIR}/${name}_base.cpp)
  file(CONFIGURE OUTPUT ${stub} CONTENT "")
  add_library(${name}_base STATIC ${stub})
  target_link_libraries(${name}_base PUBLIC ${arg_LINKS})
  target_precompile_headers(${name}_base PRIVATE ${arg_PRECOMPILES})
endfunction()

function(bankscope_use_base target base)
  target_link_libraries(${target} PUBLIC ${base}_base)
  target_precompile_headers(${target} REUSE_FROM ${base}_base)
endfunction()

add_library(bankscope_warnings INTERFACE)
target_compile_options(bankscope_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>"
  # Designated initialisers leave members at their defaults on purpose.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/W4;/utf-8>")

set(BANKSCOPE_STANDARD_HEADERS
  <algorithm> <array> <functional> <map> <memory> <optional> <ranges> <span> <stop_token> <string> <unordered_map>
  <variant> <vector> <fmt/format.h> <tl/expected.hpp>)

bankscope_base(core
  LINKS bankscope_warnings fmt::fmt tl::expected Threads::Threads
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS})
target_include_directories(core_base PUBLIC ${PROJECT_SOURCE_DIR}/core)

bankscope_base(app
  LINKS core_base Qt6::Widgets Qt6::Svg
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS} <QtWidgets>)
target_include_directories(app_base PUBLIC ${PROJECT_SOURCE_DIR}/app)

# bankscope_layer([SOURCES file...] [USES layer...] [LINKS library...]) makes the present folder the target of its name.
# Subfolders add to it with target_sources. Headers that hold Q_OBJECT are found beside their sources.
function(bankscope_layer)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;USES;LINKS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  cmake_path(GET parent FILENAME base)

  list(FIND BANKSCOPE_LAYERS ${layer} position)
  list(SUBLIST BANKSCOPE_LAYERS ${position} -1 later)
  list(REMOVE_ITEM later ${layer})
  foreach(used IN LISTS arg_USES)
    if(used IN_LIST later)
      message(FATAL_ERROR "${layer} cannot use ${used}, which is built on top of it")
    endif()
  endforeach()

  add_library(${layer} STATIC ${arg_SOURCES})
  bankscope_use_base(${layer} ${base})
  target_link_libraries(${layer} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  if(later)
    list(JOIN later "|" forbidden)
    add_custom_command(TARGET ${layer} PRE_LINK VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DFORBIDDEN=${forbidden}
              -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  endif()
endfunction()
