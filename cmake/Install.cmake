# The install tree, and the packages of it. Its layout is fixed, since each part finds the others by
# a relative path.
include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/movenext)

install(DIRECTORY runtime/include/ DESTINATION include)
install(TARGETS movenext_runtime EXPORT movenextTargets)
if(MOVENEXT_BUILD_TOOL)
  install(TARGETS movenext_front EXPORT movenextTargets DESTINATION bin COMPONENT tool)
  install(TARGETS movenext DESTINATION libexec COMPONENT tool)
endif()
install(DIRECTORY utils/gdb/ DESTINATION share/movenext/gdb
        FILES_MATCHING PATTERN *.py PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES examples/standalone/.clangd DESTINATION share/movenext/clangd)
install(FILES LICENSE DESTINATION share/doc/movenext)

install(EXPORT movenextTargets NAMESPACE movenext:: DESTINATION ${package_dir})
install(DIRECTORY cmake/ DESTINATION ${package_dir}
        PATTERN Archive.cmake EXCLUDE PATTERN Install.cmake EXCLUDE PATTERN *.in EXCLUDE)
write_basic_package_version_file(movenextConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/movenextConfigVersion.cmake DESTINATION ${package_dir})

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Next to `-pthread`, pkgconf would not escape a space in the path, hence the `-L` between them.
  set(pc_link_flags " -L\${prefix}/lib -Wl,@\${prefix}/${package_dir}/link.flags")
endif()
configure_file(cmake/movenext.pc.in movenext.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/movenext.pc DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The movenext developers")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  if(MOVENEXT_BUILD_TOOL)
    # The second package has Clang's builtin headers.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS
        "libclang-cpp${LLVM_VERSION_MAJOR}, libclang-common-${LLVM_VERSION_MAJOR}-dev, g++ | clang")
    include(cmake/Archive.cmake)
  endif()
  include(CPack)
endif()
