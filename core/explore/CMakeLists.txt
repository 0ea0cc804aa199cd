bankscope_layer(USES edit SOURCES)
bankscope_folders(sweep fix)
