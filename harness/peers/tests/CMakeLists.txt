# add_peer_test(NAME TARGET LABELS SOURCE LIBRARY...): TARGET is compiled for where there is no GPU.
function(add_peer_test name target labels source)
  add_unit_test(test_peer_${name} SOURCES test_peer.c ${source} LABELS ${labels}
    LIBRARIES peer_module harness_check harness_config OpenMP::OpenMP_C ${ARGN})
  target_compile_definitions(test_peer_${name} PRIVATE TARGET="${target}")
endfunction()

add_peer_test(cub sm_90 "gpu;peers" ../cub.c peer_files)
set_tests_properties(test_peer_cub PROPERTIES COST 100) # the longest test starts first
find_path(ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp
  HINTS ${ROCM_PATH} ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(ROCPRIM_INCLUDE_DIR)
  add_peer_test(rocprim gfx90a "gpu;peers" ../rocprim.c peer_files)
endif()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/files)
# An instance's files share one folder.
list(TRANSFORM common_files PREPEND ${instance}/ OUTPUT_VARIABLE paths)
foreach(path IN LISTS paths ITEMS stand_in.hpp)
  configure_file(${path} files/ COPYONLY)
endforeach()
add_peer_test(stand_in none peers stand_in.c)
embed_files(test_peer_stand_in instance_files ${CMAKE_CURRENT_BINARY_DIR}/files
  ${common_files} stand_in.hpp)

# Python cannot load a library built with the sanitizers.
if(NOT REDUCE_SANITIZE)
  add_test(NAME test_python_peers
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/test_python_peers.py ${PROJECT_BINARY_DIR})
  set_tests_properties(test_python_peers PROPERTIES SKIP_RETURN_CODE 77)
endif()
