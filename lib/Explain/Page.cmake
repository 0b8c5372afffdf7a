# Turns the files of the page, and the library that lays out its diagrams, into string literals for
# PageView.cpp.
function(movenext_embed original name)
  set(literal ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  add_custom_command(OUTPUT ${literal} DEPENDS ${original} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DINPUT=${original} -DOUTPUT=${literal} -P ${script})
  target_sources(movenextExplain PRIVATE ${literal})
endfunction()

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/page/*)
foreach(page_file IN LISTS page_files)
  movenext_embed(${CMAKE_CURRENT_LIST_DIR}/${page_file} ${page_file})
endforeach()
target_include_directories(movenextExplain PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_file(MOVENEXT_DAGRE dagre.min.js PATHS /usr/share/nodejs/dagre/dist NO_CMAKE_FIND_ROOT_PATH
          DOC "The browser bundle of dagre, which lays out the diagrams of 'movenext explain'")
if(MOVENEXT_DAGRE)
  movenext_embed(${MOVENEXT_DAGRE} dagre.js)
  target_compile_definitions(movenextExplain PRIVATE MOVENEXT_HAS_DAGRE)
else()
  message(STATUS "dagre was not found, so 'movenext explain' will draw states in one column")
endif()
