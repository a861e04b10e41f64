file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(karat ${sources})
set_target_properties(karat PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(karat PRIVATE KARAT_VERSION="${PROJECT_VERSION}")
target_include_directories(karat PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(karat PRIVATE ${KARAT_BASIC_HEADERS} <llvm/Support/CommandLine.h>)
target_link_libraries(karat PRIVATE KaratAll LLVM)

# `karat tables` finds its examples where an installation has them.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/examples/modular/* ${PROJECT_SOURCE_DIR}/examples/filters/*)
foreach(example ${examples})
  configure_file(${PROJECT_SOURCE_DIR}/${example}
    ${PROJECT_BINARY_DIR}/share/doc/karat/${example} COPYONLY)
endforeach()
