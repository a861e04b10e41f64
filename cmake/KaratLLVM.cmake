# Finds the one LLVM release that Karat supports. A plugin loads only into the
# release that it was built for, and older AVR back ends miscompile.
set(KARAT_LLVM_MAJOR 22)
string(CONCAT advice "On Debian, install it with:\n"
  "  apt install clang-22 llvm-22-dev llvm-22-tools libclang-22-dev\n"
  "Elsewhere, set LLVM_DIR to the folder of its LLVMConfig.cmake.")

find_package(LLVM CONFIG QUIET HINTS /usr/lib/llvm-${KARAT_LLVM_MAJOR})
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM ${KARAT_LLVM_MAJOR} was not found. ${advice}")
elseif(NOT LLVM_VERSION_MAJOR EQUAL KARAT_LLVM_MAJOR)
  set(found "${LLVM_DIR} holds LLVM ${LLVM_PACKAGE_VERSION}")
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR
    "Karat needs LLVM ${KARAT_LLVM_MAJOR}, but ${found}. ${advice}")
elseif(NOT "AVR" IN_LIST LLVM_TARGETS_TO_BUILD OR NOT TARGET LLVM)
  message(FATAL_ERROR "Karat needs an LLVM ${KARAT_LLVM_MAJOR} with the AVR "
    "target and the shared libLLVM. ${advice}")
elseif(NOT EXISTS ${LLVM_INCLUDE_DIR}/clang/Sema/Sema.h)
  message(FATAL_ERROR "The headers of clang ${KARAT_LLVM_MAJOR} were not found "
    "in ${LLVM_INCLUDE_DIR}. ${advice}")
endif()
