karat_library(Unrolled USES RegAlloc)
