bankscope_layer(USES figure gpu lessons SOURCES)
