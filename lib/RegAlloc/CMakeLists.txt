karat_library(RegAlloc USES Kernel)
