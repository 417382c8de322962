vegbake_tests(examples USES load placement image RUNS_PROGRAM)
add_dependencies(test_examples make_example)
