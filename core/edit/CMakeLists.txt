bankscope_layer(USES analysis SOURCES)
