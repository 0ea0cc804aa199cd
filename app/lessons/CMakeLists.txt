bankscope_layer(USES explore gpu SOURCES)
