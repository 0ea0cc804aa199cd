# The counterpart of Dependencies.cmake for the browser. `./bootstrap web` fetches the sources and names the folder.
set(BANKSCOPE_WEB_SOURCES "" CACHE PATH "The folder with the sources of qscintilla2, qcustomplot, fmtlib and giflib")
enable_language(C)
# Debian's patches switch the search for plugins off.
set(QT_SKIP_AUTO_PLUGIN_INCLUSION OFF)
find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets Svg BundledZLIB ZlibPrivate)
if(QT_FEATURE_thread OR NOT QT_FEATURE_wasm_exceptions)
  message(FATAL_ERROR "This Qt must be configured with -no-feature-thread and -feature-wasm-exceptions.")
endif()

add_compile_options(-fwasm-exceptions -msimd128)
# libc++ 18 holds std::stop_token back.
add_compile_definitions(_LIBCPP_ENABLE_EXPERIMENTAL)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_subdirectory(web/libraries)
set(BANKSCOPE_STANDARD_HEADERS ${PROJECT_SOURCE_DIR}/web/libraries/include/real_from_chars.h)
