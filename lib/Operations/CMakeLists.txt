karat_library(Operations USES Kernel)
