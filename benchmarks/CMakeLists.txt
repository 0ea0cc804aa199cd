bankscope_folders(model script analysis explore figure gpu window)
