bankscope_layer(USES model trace analysis pipeline/analysis.h replay edit explore
  LINKS QCustomPlotQt6::QCustomPlotQt6 GIF::GIF)
