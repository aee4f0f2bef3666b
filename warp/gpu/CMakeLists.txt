option(WARP_WITH_CUDA "Build the cuda backend if a CUDA toolkit is found" ON)
option(WARP_WITH_HIP "Build the hip backend if ROCm is found" ON)

# add_gpu_module(VENDOR SOURCE...) builds libwarp_VENDOR.so, which libwarp loads when asked.
function(add_gpu_module vendor)
  add_library(warp_${vendor} MODULE gpu_backend.c gpu_compiler.c gpu_queue.c
                                    ${vendor}/compiler.c ${vendor}/runtime.c ${ARGN})
  target_include_directories(warp_${vendor} PRIVATE . ${vendor} ../runtime)
  target_link_libraries(warp_${vendor} PRIVATE warp Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(warp_${vendor} PROPERTIES C_VISIBILITY_PRESET hidden)
  # NVRTC opens its builtins library by bare name. It inherits an RPATH, but not a RUNPATH.
  target_link_options(warp_${vendor} PRIVATE LINKER:--disable-new-dtags)
endfunction()

# The runtime's library calls arrived in CUDA 12.8.
if(WARP_WITH_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
if(WARP_WITH_CUDA AND CUDAToolkit_FOUND AND TARGET CUDA::nvrtc)
  add_gpu_module(cuda cuda/cubin.c)
  # By file, since some versions of CMake make CUDA::nvrtc need the driver's library.
  target_link_libraries(warp_cuda PRIVATE CUDA::cudart ${CUDA_nvrtc_LIBRARY})
  message(STATUS "cuda backend: CUDA ${CUDAToolkit_VERSION}")
else()
  message(STATUS "cuda backend: left out (needs CUDA 12.8 or later, with NVRTC)")
endif()

# ROCm's own CMake package needs C++ and its compiler, which this module does not.
if(WARP_WITH_HIP)
  set(rocm HINTS ${ROCM_PATH} ENV ROCM_PATH /opt/rocm)
  find_path(HIP_INCLUDE_DIR hip/hiprtc.h ${rocm} PATH_SUFFIXES include)
  find_path(COMGR_INCLUDE_DIR amd_comgr.h ${rocm} PATH_SUFFIXES include/amd_comgr amd_comgr include)
  find_library(HIP_LIBRARY amdhip64 ${rocm} PATH_SUFFIXES lib)
  find_library(COMGR_LIBRARY amd_comgr ${rocm} PATH_SUFFIXES lib)
  # Part of libamdhip64 until ROCm 5.3.
  find_library(HIPRTC_LIBRARY NAMES hiprtc amdhip64 NAMES_PER_DIR ${rocm} PATH_SUFFIXES lib)
endif()
if(WARP_WITH_HIP AND HIP_INCLUDE_DIR AND COMGR_INCLUDE_DIR AND HIP_LIBRARY AND COMGR_LIBRARY)
  add_gpu_module(hip ../runtime/gpu_model.c)
  target_compile_definitions(warp_hip PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(warp_hip SYSTEM PRIVATE ${HIP_INCLUDE_DIR} ${COMGR_INCLUDE_DIR})
  target_link_libraries(warp_hip PRIVATE ${HIPRTC_LIBRARY} ${HIP_LIBRARY} ${COMGR_LIBRARY})
  message(STATUS "hip backend: ${HIP_LIBRARY}")
else()
  message(STATUS "hip backend: left out (needs HIP and comgr, with their headers)")
endif()

if(REDUCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
