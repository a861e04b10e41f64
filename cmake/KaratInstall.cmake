# The installed tree and the Debian package. Each part finds the others by a
# relative path, so the folders are fixed and the tree can be moved.
include(CMakePackageConfigHelpers)

set(package ${PROJECT_BINARY_DIR}/lib/cmake/Karat)
configure_file(cmake/package/KaratConfig.cmake.in
  ${package}/KaratConfig.cmake @ONLY)
configure_file(cmake/package/KaratToolchain.cmake
  ${package}/KaratToolchain.cmake COPYONLY)
write_basic_package_version_file(${package}/KaratConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set_target_properties(karat PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS karat DESTINATION bin)
install(TARGETS Karat DESTINATION lib)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/karat-cc
  ${PROJECT_BINARY_DIR}/bin/karat-c++ ${PROJECT_BINARY_DIR}/bin/karat-ar
  DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/karat DESTINATION share)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/karat DESTINATION lib
  USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${package} DESTINATION lib/cmake)
install(FILES include/karat.h include/karat_field.h include/karat_power.h
  include/karat_uint.h DESTINATION include)
install(FILES README.md LICENSE DESTINATION share/doc/karat)
install(DIRECTORY docs examples DESTINATION share/doc/karat
  USE_SOURCE_PERMISSIONS PATTERN target EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME karat)
set(CPACK_PACKAGE_CONTACT "The Karat project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "Fast, proved multiplication for 8-bit AVR")
set(CPACK_PACKAGE_DESCRIPTION
  "A pass plugin for clang, compiler drivers, and a generator of kernels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# gcc-avr has libgcc, and llvm-linker-tools the linker plugin for -flto.
# dpkg-shlibdeps does not find libLLVM, which is outside the usual folders.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS clang-${KARAT_LLVM_MAJOR}
  libllvm${KARAT_LLVM_MAJOR} llvm-${KARAT_LLVM_MAJOR}-linker-tools
  avr-libc binutils-avr gcc-avr)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS arduino-core-avr)
include(CPack)
