vegbake_tests(picture USES picture load RUNS_PROGRAM)
