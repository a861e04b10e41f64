karat_library(ByteOpt USES AVR)
