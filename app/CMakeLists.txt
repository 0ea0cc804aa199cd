bankscope_folders(figure gpu lessons cli window)
