karat_library(ByteOpt USES AVR)
# Vectorizes the loops over time, in which renaming spends most of its own.
target_compile_options(KaratByteOpt PRIVATE -O3)
