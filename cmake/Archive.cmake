# What CPack's archive has in the place of the installed tool: a program that loads no library, not
# even C's, and Clang's builtin headers. It is linked from the same objects, when CPack asks for it.

# Debian's exported targets would bring in the shared LLVM, so this takes the files.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)
find_library(MOVENEXT_STATIC_ZLIB libz.a)
find_library(MOVENEXT_STATIC_ZSTD libzstd.a)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT llvm_archives MATCHES libclangSema
   OR NOT MOVENEXT_STATIC_ZLIB OR NOT MOVENEXT_STATIC_ZSTD)
  message(STATUS "Without the static libraries of Clang, zlib and zstd, CPack's archive needs LLVM")
  return()
endif()

add_executable(movenext_static EXCLUDE_FROM_ALL tools/movenext/Static.cpp
                                                $<TARGET_OBJECTS:movenext>)
get_target_property(stages movenext LINK_LIBRARIES)
foreach(stage IN LISTS stages)
  target_sources(movenext_static PRIVATE $<TARGET_OBJECTS:${stage}>)
endforeach()
add_dependencies(movenext_static movenext)
target_link_libraries(movenext_static PRIVATE -Wl,--start-group ${llvm_archives} -Wl,--end-group
                      ${MOVENEXT_STATIC_ZLIB} ${MOVENEXT_STATIC_ZSTD} Threads::Threads)
# The linker warns of the look-up of users, which Static.cpp makes safe, and of `dlopen`, which is
# for Clang's plug-ins.
target_link_options(movenext_static PRIVATE -static -s LINKER:--gc-sections)

set(only_archive COMPONENT archive EXCLUDE_FROM_ALL)
install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${PROJECT_BINARY_DIR}]]
                --config $<CONFIG> --target movenext_static COMMAND_ERROR_IS_FATAL ANY)"
        ${only_archive})
install(PROGRAMS $<TARGET_FILE:movenext_static> DESTINATION bin RENAME movenext ${only_archive})
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
        DESTINATION lib/movenext/clang/include ${only_archive})
# The licences of what is linked in, where Debian keeps them.
foreach(package libclang-cpp${LLVM_VERSION_MAJOR} libc6 libstdc++6 zlib1g libzstd1)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/movenext/licences
          RENAME ${package} OPTIONAL ${only_archive})
endforeach()

set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackArchive.cmake)
file(CONFIGURE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} @ONLY CONTENT [=[
if(NOT CPACK_GENERATOR MATCHES "^(DEB|RPM)$")
  set(CPACK_INSTALL_CMAKE_PROJECTS [[@PROJECT_BINARY_DIR@]] movenext Unspecified /
                                   [[@PROJECT_BINARY_DIR@]] movenext archive /)
endif()
]=])
