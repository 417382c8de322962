vegbake_tests(bake USES load bake RUNS_PROGRAM)
