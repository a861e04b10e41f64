# cmake -B build -DKARAT_MCU=atmega328p -DCMAKE_BUILD_TYPE=Release \
#   --toolchain PREFIX/lib/cmake/Karat/KaratToolchain.cmake
cmake_minimum_required(VERSION 3.21)
project(Demo C)

find_package(Karat 0.1 REQUIRED)

add_executable(demo demo.c)
karat_enable(demo)
