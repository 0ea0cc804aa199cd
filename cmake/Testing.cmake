find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
# Qt Test defines each folder's own paths, which would keep folders from sharing a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

bankscope_base(core_test
  LINKS core_base GTest::gmock rapidcheck
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS} <gmock/gmock.h> <gtest/gtest.h> <rapidcheck.h>)
bankscope_base(app_test
  LINKS app_base GTest::gmock rapidcheck Qt6::Test
  PRECOMPILES ${BANKSCOPE_STANDARD_HEADERS} ${BANKSCOPE_QT_HEADERS} <gmock/gmock.h> <gtest/gtest.h> <QTest>)

# The code under test is optimised. Optimising the tests too would only double the time they take to build.
foreach(base core_test_base app_test_base)
  target_compile_options(${base} PUBLIC "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O0>")
endforeach()

# bankscope_test(NAME [QT] [LINKS library...] [SOURCES file...]) makes the program NAME_test of every *_test.cpp in the
# present folder and its subfolders. SOURCES names its other files.
# With QT it runs inside an application that needs no display and leaves the user's settings alone.
function(bankscope_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "SOURCES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
  add_executable(${name}_test ${sources} ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE test_support ${arg_LINKS})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
  if(arg_QT)
    bankscope_use_base(${name}_test app_test)
    target_link_libraries(${name}_test PRIVATE qt_test_main)
    # These may time a GPU, so they run one at a time. They take the longest, so they start first.
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu COST 10)
  else()
    bankscope_use_base(${name}_test core_test)
    target_link_libraries(${name}_test PRIVATE GTest::gmock_main)
  endif()
endfunction()

# bankscope_benchmark(NAME [QT] LINKS library... SOURCES file...) makes the program NAME_benchmark.
function(bankscope_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "SOURCES;LINKS")
  add_executable(${name}_benchmark ${arg_SOURCES})
  target_link_libraries(${name}_benchmark PRIVATE ${arg_LINKS} test_support benchmark::benchmark)
  if(arg_QT)
    bankscope_use_base(${name}_benchmark app)
  else()
    bankscope_use_base(${name}_benchmark core)
  endif()
endfunction()
