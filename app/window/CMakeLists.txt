bankscope_layer(USES cli SOURCES)
bankscope_folders(exporting fixes measuring)
