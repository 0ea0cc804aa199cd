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
  bankscope_unite_folders(${target})
endfunction()

# A target's files of one folder are compiled as one unit, since most of a small file's time goes into its headers and
# their templates. So two files of a folder cannot both define a name, even in anonymous namespaces.
function(bankscope_unite_folders target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH unit ${PROJECT_SOURCE_DIR} ${folder})
    # A folder of more than 20 files is cut into equal parts, so that no edit waits long for its unit.
    file(GLOB neighbours ${folder}/*.cpp)
    list(LENGTH neighbours count)
    if(count GREATER 20)
      list(FIND neighbours ${source} index)
      math(EXPR part "1 + (${count} + 19) / 20 * ${index} / ${count}")
      string(APPEND unit _${part})
    endif()
    string(MAKE_C_IDENTIFIER ${unit} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BANKSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

add_library(bankscope_warnings INTERFACE)
target_compile_options(bankscope_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor>"
  # Designated initialisers leave members at their defaults on purpose.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/W4;/utf-8>")

list(APPEND BANKSCOPE_STANDARD_HEADERS
  <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <optional> <ranges> <set> <span>
  <stop_token> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h> <tl/expected.hpp>)
# Only what many folders use. All of <QtWidgets> takes twice as long to precompile, and slows every unit that loads it.
set(BANKSCOPE_QT_HEADERS
  <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QDir> <QLabel> <QLineEdit> <QMenu> <QMouseEvent>
  <QPainter> <QPainterPath> <QRegularExpression> <QTimer> <QWidget>)

bankscope_base(core
  LINKS bankscope_warnings fmt::fmt tl::expected Threads::Threads
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS})
target_include_directories(core_base PUBLIC ${PROJECT_SOURCE_DIR}/core)

bankscope_base(app
  LINKS core_base Qt6::Widgets Qt6::Svg
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS} ${BANKSCOPE_QT_HEADERS})
target_include_directories(app_base PUBLIC ${PROJECT_SOURCE_DIR}/app)
# The browser spends its time in core/ and Qt, so all else is made as small as can be.
target_compile_options(app_base PUBLIC "$<$<AND:$<PLATFORM_ID:Emscripten>,$<CONFIG:Release>>:-Oz>")

# bankscope_layer([USES layer...] [LINKS library...]) builds the present folder of core/ or app/, with its subfolders, as
# the library of its name. Its files may include only the layers that it names in USES, which must be built already.
# An entry such as pipeline/analysis.h or script/lex/ allows only that part of a layer.
# Subfolders named desktop and web hold two forms of the same functions, and only the platform's own is built.
function(bankscope_layer)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;LINKS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  cmake_path(GET parent FILENAME base)

  list(TRANSFORM arg_USES REPLACE "/.*" "" OUTPUT_VARIABLE layers)
  foreach(used IN LISTS layers)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${layer} cannot use ${used}, which is built on top of it")
    endif()
  endforeach()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  set(others desktop web)
  list(REMOVE_ITEM others ${BANKSCOPE_PLATFORM})
  list(FILTER sources EXCLUDE REGEX "(^|/)${others}/")
  add_library(${layer} STATIC ${sources})
  bankscope_use_base(${layer} ${base})
  target_link_libraries(${layer} PUBLIC ${layers} PRIVATE ${arg_LINKS})

  list(TRANSFORM arg_USES REPLACE "^[a-z]+$" "\\0/" OUTPUT_VARIABLE allowed)
  list(PREPEND allowed ${layer}/)
  list(JOIN allowed "|" allowed)
  add_custom_command(TARGET ${layer} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed}
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
endfunction()

# bankscope_optimise_lightly(target [folder...]) builds a target in which no time is spent at -Og, or only the units of
# those of its folders. That takes a third less to compile than -O2. Less would need a precompiled header of its own.
function(bankscope_optimise_lightly target)
  if(EMSCRIPTEN)
    return()
  endif()
  set(option "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>>:-Og>")
  # From GCC 13 on, -O2 implies these on x86, and a precompiled header is refused without them.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13
     AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND option "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-munroll-only-small-loops>"
      "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-mvzeroupper>")
  endif()
  if(NOT ARGN)
    target_compile_options(${target} PRIVATE ${option})
  endif()
  get_target_property(binaries ${target} BINARY_DIR)
  foreach(folder IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set_source_files_properties(${binaries}/CMakeFiles/${target}.dir/Unity/unity_${unit}_cxx.cxx
      TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS "${option}")
  endforeach()
endfunction()
