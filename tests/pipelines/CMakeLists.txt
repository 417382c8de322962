vegbake_tests(pipelines USES bake RUNS_PROGRAM)
