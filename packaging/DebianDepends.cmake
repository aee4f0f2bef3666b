# Read by cpack. Its own search would cover the optional modules too, and so make the package depend
# on CUDA, ROCm and MPI.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(build ${CPACK_REDUCE_BUILD_DIR})
  file(WRITE ${build}/packaging/debian/control "")
  execute_process(
    COMMAND dpkg-shlibdeps -O --ignore-missing-info -l${build}/lib
            ${build}/reduce-bench ${build}/lib/libwarp.so ${build}/lib/libpython_bridge.so
    WORKING_DIRECTORY ${build}/packaging
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE complaints RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "dpkg-shlibdeps, of dpkg-dev, failed: ${failed}\n${complaints}")
  endif()
  string(REPLACE "shlibs:Depends=" "" libraries "${found}")
  # Kernels for the CPU and the emulators are compiled when a plan is made.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, gcc | clang, libc6-dev")
endif()
