set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app)
set(data ${CMAKE_INSTALL_DATADIR})
set(docs ${data}/doc/bankscope)

install(TARGETS bankscope)
install(FILES bankscope.desktop DESTINATION ${data}/applications)
install(FILES ${PROJECT_SOURCE_DIR}/resources/bankscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES org.bankscope.Bankscope.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE copyright DESTINATION ${docs})

# A library that is compiled in brings its notice, from the Debian package that it was built with.
function(install_notices folder component)
  foreach(package IN LISTS ARGN)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    if(EXISTS ${notice})
      install(FILES ${notice} DESTINATION ${folder} RENAME ${package}.txt COMPONENT ${component})
    else()
      message(NOTICE "The notice of ${package} was not found. Add it to any package that you pass on.")
    endif()
  endforeach()
endfunction()
install_notices(${docs}/notices app libcli11-dev nlohmann-json3-dev libexpected-dev)

# The lessons are built in. These copies are for teachers to start their own from.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_SOURCE_DIR}/resources/exercises DESTINATION ${docs})

set(manual ${CMAKE_CURRENT_BINARY_DIR}/bankscope.1)
configure_file(bankscope.1.in ${manual} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${manual}.gz PATHS ${manual} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
if(TARGET bankscope-probe)
  install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME bankscope-probe.1.gz)
  install(FILES ${PROJECT_SOURCE_DIR}/cuda/LICENSE copyright DESTINATION ${docs}/probe COMPONENT probe)
  install_notices(${docs}/probe probe nlohmann-json3-dev libexpected-dev libfmt-dev)
  list(APPEND CPACK_GENERATOR TGZ)
endif()

set(CPACK_PACKAGE_NAME bankscope)
set(CPACK_PACKAGE_CONTACT "Bankscope maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "visualizer of CUDA shared-memory bank access")
set(CPACK_PACKAGE_DESCRIPTION "Shows how the banks of shared memory serve an index expression or a CUDA
kernel, finds paddings and swizzles that remove conflicts, measures the
result on a GPU, and exports figures. It needs no GPU or compiler to predict.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/ProbeArchive.cmake)
set(CPACK_PROBE_ARCHIVE_NAME bankscope-probe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so no scan of the program finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.8), fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
include(CPack)
