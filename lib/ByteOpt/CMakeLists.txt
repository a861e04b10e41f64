karat_library(ByteOpt USES AVR)
# Vectorizes the loops over time, in which renaming spends most of its own.
target_compile_options(KaratByteOpt PRIVATE -O3)
# Headers that were compiled at another level do not fit.
set_target_properties(KaratByteOpt PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
