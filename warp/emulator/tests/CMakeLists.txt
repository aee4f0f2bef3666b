add_library(emulator_rig STATIC rig.c)
target_link_libraries(emulator_rig PUBLIC runtime_fixture)
embed_files(emulator_rig test_kernels ${CMAKE_CURRENT_SOURCE_DIR}
            kernels/faults.h kernels/params.h kernels/sound.h)

add_unit_test(test_emulator_faults SOURCES test_faults.c LIBRARIES emulator_rig)
add_unit_test(test_emulator_model SOURCES test_model.c LIBRARIES emulator_rig)
