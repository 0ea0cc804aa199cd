bankscope_layer(USES explore SOURCES)
