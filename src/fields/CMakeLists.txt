vegbake_module(fields USES world)
