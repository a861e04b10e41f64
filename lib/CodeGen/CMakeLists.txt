karat_library(CodeGen USES AVR)
