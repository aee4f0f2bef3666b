# reduce-bench, with its peers, its manual and the files to start from.
path_between(bin_to_lib ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
set_target_properties(reduce-bench PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
install(TARGETS reduce-bench)

set(peer_modules peer_cub peer_rocprim python_bridge)
set_target_properties(${peer_modules} PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS ${peer_modules} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY ../harness/peers/include/ TYPE INCLUDE)
install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cccl TYPE LIB OPTIONAL)

install(DIRECTORY ../configs ../examples DESTINATION ${data_dir} PATTERN *.so EXCLUDE)
install(FILES ../harness/config/config.schema.json DESTINATION ${data_dir})
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
foreach(linked configs examples) # from the manual
  install_link(${CMAKE_INSTALL_DOCDIR} ${linked} ${data_dir}/${linked})
endforeach()
install(FILES completion.bash RENAME reduce-bench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The scripts look for the libraries in ../lib, as in a bundle.
install(PROGRAMS ../scripts/peers.py ../scripts/peer-table ../scripts/with-cuda
        DESTINATION ${data_dir}/scripts)
install(DIRECTORY ../scripts/python_peers DESTINATION ${data_dir}/scripts
        PATTERN __pycache__ EXCLUDE)
install_link(${data_dir} lib ${CMAKE_INSTALL_LIBDIR})

if(NOT CMAKE_CROSSCOMPILING)
  set(man_page ${CMAKE_CURRENT_BINARY_DIR}/reduce-bench.1)
  add_custom_command(
    OUTPUT ${man_page}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page $<TARGET_FILE:reduce-bench> ${man_page}
    DEPENDS reduce-bench make-man-page man-page.awk
    VERBATIM)
  add_custom_target(man_page ALL DEPENDS ${man_page})
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
