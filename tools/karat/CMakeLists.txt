file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(karat ${sources})
set_target_properties(karat PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(karat PRIVATE KARAT_VERSION="${PROJECT_VERSION}")
target_include_directories(karat PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(karat PRIVATE KaratAll LLVM)

# `karat bench` finds its examples where an installation has them.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/modular/*)
foreach(example ${examples})
  cmake_path(GET example FILENAME name)
  configure_file(${example}
    ${PROJECT_BINARY_DIR}/share/doc/karat/examples/modular/${name} COPYONLY)
endforeach()
