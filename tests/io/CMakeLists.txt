vegbake_tests(io USES io)
