add_library(harness_config STATIC
  config.c constants.c data.c definitions.c entry.c key.c names.c problem.c reader.c segments.c
  setting.c to_config.c traffic.c)
target_link_libraries(harness_config
  PUBLIC harness_base harness_support harness_data harness_primitives)

if(REDUCE_BUILD_TESTS)
  add_unit_test(test_config SOURCES tests/test_config.c LIBRARIES harness_config)
  add_unit_test(test_config_refusals SOURCES tests/test_refusals.c LIBRARIES harness_config)
  add_unit_test(test_config_code SOURCES tests/test_code.c LIBRARIES harness_config harness_scratch)
  add_test(NAME test_config_schema
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_schema.py $<TARGET_FILE:reduce-bench>)
  set_tests_properties(test_config_schema PROPERTIES SKIP_RETURN_CODE 77)
endif()
