bankscope_folders(exporting fixes measuring)
