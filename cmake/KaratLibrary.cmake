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
# A package upgrade gives system headers new dates that lie in the past. The build
# tool then sees no change, while clang would refuse the precompiled headers.
target_compile_options(KaratSettings INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Every library, for the tool and the tests.
add_library(KaratAll INTERFACE)

# The headers of LLVM that most files include are compiled once, to shorten
# the build. Libraries that work on IR get the second set.
set(KARAT_BASIC_HEADERS
  <llvm/ADT/APInt.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <llvm/Support/FormatVariadic.h>)
set(KARAT_IR_HEADERS ${KARAT_BASIC_HEADERS}
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolution.h>
  <llvm/Analysis/ValueTracking.h> <llvm/CodeGen/MachineFunctionPass.h>
  <llvm/CodeGen/MachineInstrBuilder.h> <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h>
  <llvm/Target/TargetMachine.h>)
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
foreach(set BASIC IR)
  add_library(KaratHeaders${set} OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
  target_link_libraries(KaratHeaders${set} PRIVATE KaratSettings)
  target_precompile_headers(KaratHeaders${set} PRIVATE ${KARAT_${set}_HEADERS})
endforeach()

# karat_library(NAME [ON_IR] [USES other...]) builds KaratNAME from the current folder.
# No library links LLVM: the plugin takes those symbols from its host.
function(karat_library name)
  cmake_parse_arguments(ARG "ON_IR" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(Karat${name} STATIC ${sources})
  if(ARG_ON_IR)
    target_precompile_headers(Karat${name} REUSE_FROM KaratHeadersIR)
  else()
    target_precompile_headers(Karat${name} REUSE_FROM KaratHeadersBASIC)
  endif()
  list(TRANSFORM ARG_USES PREPEND Karat)
  target_link_libraries(Karat${name} PUBLIC KaratSettings ${ARG_USES})
  target_link_libraries(KaratAll INTERFACE Karat${name})
endfunction()
