vegbake_tests(placement USES load placement)
