bankscope_layer(USES model trace analysis edit explore LINKS QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
