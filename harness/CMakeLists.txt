enable_language(CXX)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

# What every part of the harness builds against.
add_library(harness_base INTERFACE)
target_include_directories(harness_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(harness_base INTERFACE reduce PkgConfig::cjson m)

foreach(part support config data check primitives results run peers)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
