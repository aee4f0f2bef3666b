add_executable(test_suite_traffic test_suite_traffic.c)
target_link_libraries(test_suite_traffic PRIVATE harness_config PkgConfig::cmocka)
set_target_properties(test_suite_traffic PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME test_suite_traffic COMMAND test_suite_traffic ${PROJECT_SOURCE_DIR}/configs/suite.json)

# Whole features, through the config reader and under the oracle.
file(GLOB features CONFIGURE_DEPENDS features/test_*.c)
foreach(source IN LISTS features)
  get_filename_component(name ${source} NAME_WE)
  add_unit_test(${name} SOURCES ${source} LIBRARIES check_fixture LABELS gpu)
endforeach()

add_executable(host_overhead host_overhead.c ../run/clock.c)
target_link_libraries(host_overhead PRIVATE harness_support)
set_target_properties(host_overhead PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
