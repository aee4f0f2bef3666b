add_library(runtime_fixture STATIC fixture.c ../files.c)
target_include_directories(runtime_fixture PUBLIC . ..)
target_link_libraries(runtime_fixture PUBLIC warp PkgConfig::cmocka Threads::Threads)

add_unit_test(test_runtime_cache SOURCES test_cache.c ../cache.c
              LIBRARIES runtime_fixture PkgConfig::xxhash)
add_unit_test(test_runtime_cpu SOURCES test_cpu.c ../cgroup.c LIBRARIES runtime_fixture)
add_unit_test(test_runtime_modules SOURCES test_modules.c LIBRARIES runtime_fixture)
add_unit_test(test_runtime_backends SOURCES test_backends.c LIBRARIES runtime_fixture LABELS gpu)
