vegbake_module(bake USES format placement)
