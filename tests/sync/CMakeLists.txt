vegbake_tests(sync USES sync)
