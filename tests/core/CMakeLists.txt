vegbake_tests(core USES core)
