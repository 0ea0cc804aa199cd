# Links the program for the browser, and gathers the folder `site`, which is all that a web host needs.
add_executable(bankscope main.cpp)
bankscope_use_base(bankscope app)
target_link_libraries(bankscope PRIVATE window)
set_target_properties(bankscope PROPERTIES SUFFIX .js LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
target_link_options(bankscope PRIVATE -fwasm-exceptions -lembind --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=2GB
  -sEXPORTED_RUNTIME_METHODS=UTF16ToString,stringToUTF16,JSEvents,specialHTMLTargets,FS,callMain,stackSave,stackRestore,wasmTable)
# Binaryen would merge the evaluator's functions into a few with large frames. A script would then overflow the
# browser's stack before it met the limit on depth.
target_link_options(bankscope PRIVATE -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=19)

# Qt brings only the regular faces, and would imitate the bold one. That will do for the little code that is bold.
find_path(DEJAVU_FOLDER DejaVuSans-Bold.ttf NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu TTF REQUIRED)
qt_add_resources(bankscope fonts PREFIX / BASE ${DEJAVU_FOLDER} OPTIONS --no-compress
  FILES ${DEJAVU_FOLDER}/DejaVuSans-Bold.ttf)

file(GLOB page CONFIGURE_DEPENDS page/*)
set(site ${PROJECT_BINARY_DIR}/site)
add_custom_command(OUTPUT ${site}/index.html DEPENDS bankscope ${page} Site.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSITE=${site} -DPROGRAM=$<TARGET_FILE_DIR:bankscope>/bankscope -DSOURCE=${PROJECT_SOURCE_DIR}
          -DLIBRARIES=${BANKSCOPE_WEB_SOURCES} -DEMSCRIPTEN=${EMSCRIPTEN_ROOT_PATH} -P ${CMAKE_CURRENT_SOURCE_DIR}/Site.cmake)
add_custom_target(site ALL DEPENDS ${site}/index.html)
