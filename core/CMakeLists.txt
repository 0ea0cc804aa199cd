bankscope_folders(model trace script analysis edit explore)
