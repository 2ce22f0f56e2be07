# The Debian package. dpkg-shlibdeps finds what is linked; what is loaded later is listed here.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tela project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
tela drapes triangle meshes with implicit steps and self-contact, from a scene
file. This package holds the program, and the C library with its header.]])
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libassimp5, ocl-icd-opencl-dev, opencl-icd, openmpi-bin")
if(TARGET tela_render) # for PNG frames with no display
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1-mesa-dri")
endif()
include(CPack)
