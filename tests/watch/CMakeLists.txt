vegbake_tests(watch USES io RUNS_PROGRAM)
