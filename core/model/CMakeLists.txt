bankscope_layer()
