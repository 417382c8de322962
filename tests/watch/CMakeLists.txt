vegbake_tests(watch USES io image load placement RUNS_PROGRAM)
