add_executable(random_expressions random_expressions.cpp)
target_link_libraries(random_expressions PRIVATE fmt::fmt)
set(compiled_expressions ${CMAKE_CURRENT_BINARY_DIR}/compiled_expressions.cpp)
add_custom_command(OUTPUT ${compiled_expressions} COMMAND random_expressions ${compiled_expressions} DEPENDS random_expressions)

# The programs of tests/data/language are compiled as one unit, so each gets a namespace and its macros are undefined.
set(language ${PROJECT_SOURCE_DIR}/tests/data/language)
file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${language} ${language}/*.cu)
foreach(path IN LISTS paths)
  string(MAKE_C_IDENTIFIER ${path} name)
  string(APPEND programs "namespace ${name} {\n#include \"${language}/${path}\"\n}\n")
  file(READ ${language}/${path} text)
  string(REGEX MATCHALL "#define [A-Za-z0-9_]+" definitions "${text}")
  foreach(definition IN LISTS definitions)
    string(REPLACE "#define" "#undef" undefinition ${definition})
    string(APPEND programs "${undefinition}\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${language}/${path})
  if(path MATCHES "^not_analysed/")
    string(APPEND unanalysed "    {\"${path}\", nullptr},\n")
  else()
    string(APPEND analysed "    {\"${path}\", ${name}::thread},\n")
  endif()
endforeach()
set(language_programs ${CMAKE_CURRENT_BINARY_DIR}/language_programs.cpp)
configure_file(language_programs.cpp.in ${language_programs} @ONLY)

# A GPU wraps signed overflow around, and both kinds of code earn warnings on purpose.
set_source_files_properties(${compiled_expressions} ${language_programs} PROPERTIES
  COMPILE_OPTIONS "-fwrapv;-w;-O0;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

bankscope_test(script LINKS script SOURCES
  arithmetic_test.cpp
  diagnostics_test.cpp
  language_test.cpp
  limits_test.cpp
  pastes_test.cpp
  requests_test.cpp
  run_helpers.cpp
  setup_test.cpp
  ${compiled_expressions}
  ${language_programs})

# Compiled here so that it cannot rot; tools/fuzz links it with libFuzzer.
add_library(script_fuzz_target OBJECT fuzz_target.cpp)
target_link_libraries(script_fuzz_target PRIVATE script test_support)

add_executable(random_programs random/compiler.cpp random/grammar.cpp random/main.cpp)
bankscope_use_base(random_programs core_test)
target_link_libraries(random_programs PRIVATE script test_support)
target_compile_definitions(random_programs PRIVATE
  BANKSCOPE_GRAMMAR="${CMAKE_CURRENT_SOURCE_DIR}/random/programs.grammar"
  BANKSCOPE_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
# It reads the compiler's messages to find the lines that are not valid, and knows only those of g++.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_test(NAME random_programs COMMAND random_programs 300 ${CMAKE_CURRENT_BINARY_DIR}/random_output)
endif()
