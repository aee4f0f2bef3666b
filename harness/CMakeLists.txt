enable_language(CXX)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

# What every part of the harness builds against.
add_library(harness_base INTERFACE)
target_include_directories(harness_base INTERFACE . peers/include)
target_link_libraries(harness_base INTERFACE reduce PkgConfig::cjson m)

foreach(part support config data check primitives results run peers fuzz)
  add_subdirectory(${part})
endforeach()
if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
