vegbake_tests(fields USES fields)
