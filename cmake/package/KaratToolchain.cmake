# Builds for the AVR device KARAT_MCU with clang and avr-libc. Kernels are off
# until karat_enable() is called for a target.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR avr)

if(NOT KARAT_MCU)
  message(FATAL_ERROR "Name the device, as in -DKARAT_MCU=atmega328p")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KARAT_MCU)

set(Karat_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "Karat's CMake package")
get_filename_component(_karat_bin "${CMAKE_CURRENT_LIST_DIR}/../../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${_karat_bin}/karat-cc")
set(CMAKE_CXX_COMPILER "${_karat_bin}/karat-c++")
set(CMAKE_ASM_COMPILER "${_karat_bin}/karat-cc")
foreach(_karat_language C CXX ASM)
  set(CMAKE_${_karat_language}_FLAGS_INIT "--no-karat -mmcu=${KARAT_MCU}")
  set(CMAKE_EXECUTABLE_SUFFIX_${_karat_language} .elf)
endforeach()

set(CMAKE_AR "${_karat_bin}/karat-ar" CACHE FILEPATH "The archiver")
# karat-ar writes the index, which avr-ranlib would lose under -flto.
set(CMAKE_RANLIB true CACHE FILEPATH "Nothing needs to follow the archiver")
find_program(CMAKE_OBJCOPY avr-objcopy)
