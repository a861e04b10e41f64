karat_library(CodeGen USES ByteOpt ByteCheck)
