pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(harness_primitives STATIC bench.c check.c model.c trials.c)
target_link_libraries(harness_primitives
  PUBLIC harness_base harness_data harness_support PRIVATE PkgConfig::xxhash)
embed_files(harness_primitives primitive_files ${CMAKE_CURRENT_SOURCE_DIR}
            kernels/contract.h kernels/kernels.h)

if(REDUCE_BUILD_TESTS)
  add_unit_test(test_primitives SOURCES tests/test_primitives.c
                LIBRARIES harness_primitives runtime_fixture LABELS gpu)
endif()
