vegbake_module(world USES core)
