# lit runs everything: the files with RUN lines, and each *Test.cpp as part of
# one GoogleTest program.
find_package(GTest)
if(NOT GTest_FOUND)
  message(WARNING "No tests: GoogleTest was not found (libgtest-dev).")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(KaratTests ${sources} Fuzz/Parsers.cpp)
set_target_properties(KaratTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)
target_include_directories(KaratTests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(KaratTests PRIVATE -O0)
target_precompile_headers(KaratTests PRIVATE ${KARAT_BASIC_HEADERS} <gtest/gtest.h>)
target_link_libraries(KaratTests PRIVATE KaratAll LLVM GTest::gtest_main)

# For a build folder whose CMAKE_CXX_FLAGS ask for sanitizers.
add_executable(karat-fuzz EXCLUDE_FROM_ALL Fuzz/Fuzzer.cpp Fuzz/Parsers.cpp)
target_include_directories(karat-fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(karat-fuzz PRIVATE
  KaratSelect KaratSimulate KaratVerify LLVM -fsanitize=fuzzer)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)
configure_file(run-tests.in ${PROJECT_BINARY_DIR}/run-tests @ONLY)

add_custom_target(check ${PROJECT_BINARY_DIR}/run-tests USES_TERMINAL)
add_dependencies(check KaratTests Karat karat)
