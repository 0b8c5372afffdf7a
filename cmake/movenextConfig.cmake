if(CMAKE_VERSION VERSION_LESS 3.25)
  set(movenext_FOUND FALSE)
  set(movenext_NOT_FOUND_MESSAGE "movenext needs CMake 3.25 or later.")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)

if(NOT TARGET movenext::runtime)
  include("${CMAKE_CURRENT_LIST_DIR}/movenextTargets.cmake")
  # The rules are made in the top directory, wherever the package was found.
  set_property(TARGET movenext::runtime PROPERTY IMPORTED_GLOBAL ON)
  if(TARGET movenext::movenext)
    set_property(TARGET movenext::movenext PROPERTY IMPORTED_GLOBAL ON)
  endif()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/TargetSources.cmake")
