# For ./dev bench. It is built with the tests, so that it cannot rot.
add_executable(bench_in_process in_process.cpp)
vegbake_configure(bench_in_process)
target_link_libraries(bench_in_process PRIVATE vegbake::vegbake vegbake_bake vegbake_load)
