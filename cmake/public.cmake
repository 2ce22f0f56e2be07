# libtela, shared and static. Both hold one object, in which every name but those of tela.h is
# local, so that none can clash with a caller's.
set(sealed ${PROJECT_BINARY_DIR}/libtela.o)
add_custom_command(OUTPUT ${sealed}
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:tela_internals> -o ${sealed}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tela_* ${sealed}
  DEPENDS tela_internals VERBATIM)
add_custom_target(tela_sealed DEPENDS ${sealed})

add_library(tela_shared SHARED ${sealed})
add_library(tela_static STATIC ${sealed})
foreach(library tela_shared tela_static)
  add_dependencies(${library} tela_sealed)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME tela LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE
    "$<BUILD_INTERFACE:$<TARGET_PROPERTY:tela_internals,LINK_LIBRARIES>>")
endforeach()
target_link_libraries(tela_static INTERFACE "$<INSTALL_INTERFACE:${library_needs}>")
if(WIN32)
  target_link_options(tela_shared PRIVATE LINKER:--exclude-libs,ALL) # libgomp is within it
endif()

# The soname changes only if a program built against an earlier tela.h would break.
set_target_properties(tela_shared PROPERTIES
  EXPORT_NAME tela VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(tela_static PROPERTIES EXPORT_NAME static)
