vegbake_module(placement USES fields)
