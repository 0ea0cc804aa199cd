# CPack reads this once for each generator. The archive holds the probe alone, for a server with a GPU.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} Bankscope probe /)
  set(CPACK_PACKAGE_FILE_NAME ${CPACK_PROBE_ARCHIVE_NAME})
endif()
