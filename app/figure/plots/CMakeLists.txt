target_sources(figure PRIVATE agreement_plot.cpp chart.cpp cost_plot.cpp plot.cpp sweep_plot.cpp)
target_link_libraries(figure PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
