vegbake_tests(format USES format RUNS_PROGRAM)
