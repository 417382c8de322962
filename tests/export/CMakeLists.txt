find_package(nlohmann_json REQUIRED)
vegbake_tests(export USES export LIBRARIES nlohmann_json::nlohmann_json RUNS_PROGRAM)
