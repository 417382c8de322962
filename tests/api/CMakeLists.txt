# Of vegbake it links the public target alone, as a game does. The program makes the bakes to compare with.
find_package(nlohmann_json REQUIRED)
vegbake_tests(api LIBRARIES vegbake::vegbake nlohmann_json::nlohmann_json RUNS_PROGRAM)
