# add_public_library(NAME SOURCE...) builds libNAME, known to users as reduce::NAME, whose headers
# are in include/. It exports only what they mark. Until 1.0, each minor version has its own soname.
function(add_public_library name)
  add_library(${name} SHARED ${ARGN})
  add_library(reduce::${name} ALIAS ${name})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  set_target_properties(${name} PROPERTIES
    C_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()
