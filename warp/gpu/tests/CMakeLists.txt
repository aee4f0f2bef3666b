add_unit_test(test_gpu_targets SOURCES test_targets.c LIBRARIES runtime_fixture LABELS gpu)

if(TARGET warp_cuda)
  add_unit_test(test_cuda_host SOURCES test_cuda_host.c mock_cudart.c LIBRARIES runtime_fixture)
  target_include_directories(test_cuda_host SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(test_cuda_host PROPERTIES ENABLE_EXPORTS ON)
endif()
