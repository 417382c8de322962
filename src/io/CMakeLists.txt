vegbake_module(io USES core)
