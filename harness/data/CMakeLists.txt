find_package(OpenMP REQUIRED COMPONENTS C)

add_library(harness_data STATIC
  data_spec.c distributions.c element.c layout.c npy.c number.c pattern.c segments.c spans.c
  storage.c tile.c)
target_link_libraries(harness_data PUBLIC harness_base harness_support OpenMP::OpenMP_C)

if(REDUCE_BUILD_TESTS)
  add_library(data_cases STATIC tests/cases.c)
  target_link_libraries(data_cases PUBLIC harness_config harness_data PkgConfig::cmocka)
  foreach(topic npy numbers segments storage)
    add_unit_test(test_data_${topic} SOURCES tests/test_${topic}.c LIBRARIES data_cases)
  endforeach()
endif()
