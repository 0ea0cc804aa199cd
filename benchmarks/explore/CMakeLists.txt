add_subdirectory(fix)
