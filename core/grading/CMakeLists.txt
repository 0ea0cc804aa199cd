bankscope_layer(USES model trace analysis script/handover.h script/imposed_run.h script/options.h script/run_limits.h pipeline)
