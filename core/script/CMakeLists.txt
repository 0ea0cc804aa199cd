bankscope_layer(USES trace SOURCES)
