# The tests of the page itself are in browser/, and ./dev test-viewer runs them.
if(TARGET vegbake_viewer)
  find_package(nlohmann_json REQUIRED)
  vegbake_tests(viewer USES viewer LIBRARIES nlohmann_json::nlohmann_json RUNS_PROGRAM)
endif()
