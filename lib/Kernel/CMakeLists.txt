karat_library(Kernel USES Algebra AVR)
