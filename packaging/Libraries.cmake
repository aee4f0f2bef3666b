# libreduce and libwarp, with what CMake and pkg-config need to find them.
set_target_properties(reduce warp PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS reduce warp EXPORT reduce INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../reduce/include/ ../warp/include/ TYPE INCLUDE)

# Their own dependencies are private, so the targets are the whole package.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/reduce)
install(EXPORT reduce NAMESPACE reduce:: FILE reduce-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(reduce-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/reduce-config-version.cmake DESTINATION ${package_dir})

set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
path_between(pkgconfig_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(reduce.pc.in reduce.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/reduce.pc DESTINATION ${pkgconfig_dir})
