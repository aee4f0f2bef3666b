# libFuzzer targets for every reader of files. They need clang and REDUCE_SANITIZE, and each is also
# a short test.
if(NOT (REDUCE_BUILD_TESTS AND REDUCE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang))
  return()
endif()

# Only the readers report their coverage, since that would slow the oracle down.
foreach(target harness_support harness_config harness_results)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
set_property(SOURCE ../data/npy.c ../data/data_spec.c TARGET_DIRECTORY harness_data
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/reduce/host/tuning_file.c TARGET_DIRECTORY reduce
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

foreach(reader config results tuning npy)
  set(target fuzz_${reader})
  add_executable(${target} ${target}.c fuzz.c)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${target} PRIVATE harness_config harness_results)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  # New inputs go to the first folder, so the seeds stay as they are.
  set(corpus ${PROJECT_BINARY_DIR}/fuzz/corpus/${reader})
  file(MAKE_DIRECTORY ${corpus})
  add_test(NAME ${target} WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz
    COMMAND ${target} -seed=1 -runs=5000 -dict=${CMAKE_CURRENT_SOURCE_DIR}/${reader}.dict
            ${corpus} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${reader})
  set_tests_properties(${target} PROPERTIES LABELS fuzz)
endforeach()
target_sources(fuzz_config PRIVATE json_mutator.c)
target_sources(fuzz_results PRIVATE json_mutator.c)
target_compile_definitions(fuzz_config PRIVATE FILES="${CMAKE_CURRENT_SOURCE_DIR}/seeds/npy")
