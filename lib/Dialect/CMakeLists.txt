karat_library(Dialect USES CodeGen)
