karat_library(ByteCheck USES AVR)
