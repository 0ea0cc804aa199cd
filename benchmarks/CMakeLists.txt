bankscope_folders(model script analysis explore figure window)
