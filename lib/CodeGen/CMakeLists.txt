karat_library(CodeGen ON_IR USES ByteOpt ByteCheck)
