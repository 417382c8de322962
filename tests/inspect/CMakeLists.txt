find_package(nlohmann_json REQUIRED)
vegbake_tests(inspect USES inspect LIBRARIES nlohmann_json::nlohmann_json RUNS_PROGRAM)
