# Compiler settings, and the one way to declare a library.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Without NDEBUG: a failed assertion is better than wrong code.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(KARAT_WERROR "Treat warnings as errors" OFF)

add_library(KaratSettings INTERFACE)
target_include_directories(KaratSettings INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(KaratSettings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# Without RTTI the plugin also loads into hosts that have none, such as rustc.
target_compile_options(KaratSettings INTERFACE
  -Wall -Wextra -fno-exceptions -fno-rtti $<$<BOOL:${KARAT_WERROR}>:-Werror>)

# Every library, for the tool and the tests.
add_library(KaratAll INTERFACE)

# karat_library(NAME [USES other...]) builds KaratNAME from the current folder.
# No library links LLVM: the plugin takes those symbols from its host.
function(karat_library name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(Karat${name} STATIC ${sources})
  list(TRANSFORM ARG_USES PREPEND Karat)
  target_link_libraries(Karat${name} PUBLIC KaratSettings ${ARG_USES})
  target_link_libraries(KaratAll INTERFACE Karat${name})
endfunction()
