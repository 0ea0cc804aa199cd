bankscope_layer(USES edit)
add_subdirectory(sweep)
add_subdirectory(fix)
