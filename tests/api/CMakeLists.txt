# Links the public target alone, as a game does. The program makes the bakes to compare with.
vegbake_tests(api LIBRARIES vegbake::vegbake RUNS_PROGRAM)
