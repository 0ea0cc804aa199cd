# Fills the folder SITE. All but index.html goes into a folder named after its contents, so that a browser never mixes
# cached files of two builds.
file(GLOB page ${SOURCE}/web/page/*.js ${SOURCE}/web/page/*.css)
set(digests "")
foreach(file IN LISTS page ITEMS ${PROGRAM}.js ${PROGRAM}.wasm)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 build "${digests}")
string(SUBSTRING ${build} 0 10 build)
set(BUILD build-${build})

file(GLOB earlier ${SITE}/build-*)
file(REMOVE_RECURSE ${earlier} ${SITE}/notices)
file(COPY ${page} ${PROGRAM}.js ${SOURCE}/resources/bankscope.svg DESTINATION ${SITE}/${BUILD})
# A plain host compresses nothing, so the page unpacks the program itself. The name does not end in .gz, which some
# hosts would have the browser unpack first.
file(ARCHIVE_CREATE OUTPUT ${SITE}/${BUILD}/bankscope.bin PATHS ${PROGRAM}.wasm FORMAT raw COMPRESSION GZip
  COMPRESSION_LEVEL 9)
file(SIZE ${SITE}/${BUILD}/bankscope.bin PROGRAM_BYTES)
file(MAKE_DIRECTORY ${SITE}/lessons ${SITE}/notices)
file(TOUCH ${SITE}/lessons/index.txt)

file(COPY ${SOURCE}/LICENSE ${SOURCE}/packaging/copyright DESTINATION ${SITE}/notices)
function(add_notice name path)
  if(EXISTS ${path})
    file(COPY_FILE ${path} ${SITE}/notices/${name}.txt)
  else()
    message(NOTICE "The notice of ${name} was not found. Add it to ${SITE}/notices before you publish that.")
  endif()
endfunction()
foreach(package qt6-base qt6-svg qscintilla2 qcustomplot fmtlib giflib)
  add_notice(${package} ${LIBRARIES}/${package}/debian/copyright)
endforeach()
foreach(package nlohmann-json3-dev libexpected-dev fonts-dejavu-core)
  add_notice(${package} /usr/share/doc/${package}/copyright)
endforeach()
add_notice(emscripten ${EMSCRIPTEN}/LICENSE)
add_notice(musl ${EMSCRIPTEN}/system/lib/libc/musl/COPYRIGHT)
add_notice(libcxx ${EMSCRIPTEN}/system/lib/libcxx/LICENSE.TXT)

configure_file(${SOURCE}/web/page/index.html ${SITE}/index.html @ONLY)
file(TOUCH ${SITE}/index.html)
