# The installed tree finds its parts by relative paths, so it can be moved.
include(CMakePackageConfigHelpers)

set(data_dir ${CMAKE_INSTALL_DATADIR}/${PROJECT_NAME})

# path_between(VARIABLE FROM TO) takes folders of the tree.
function(path_between variable from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from})
  set(${variable} ${to} PARENT_SCOPE)
endfunction()

# install_link(FOLDER NAME TO) makes FOLDER/NAME a relative link to another folder of the tree.
function(install_link folder name to)
  path_between(relative ${folder} ${to})
  file(CREATE_LINK ${relative} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# Each is loaded from the folder of the libraries, and only when it is needed. A vendor's libraries
# are sought where the build found them, and where they usually are.
foreach(module warp_cuda warp_hip reduce_bench_mpi)
  if(TARGET ${module})
    set_target_properties(${module} PROPERTIES
      INSTALL_RPATH "$ORIGIN;/usr/local/cuda/lib64;/opt/rocm/lib" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${module} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()

include(Libraries.cmake)
if(REDUCE_BUILD_HARNESS)
  include(Program.cmake)
  include(Packages.cmake)
endif()
