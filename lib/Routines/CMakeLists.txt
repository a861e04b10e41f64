karat_library(Routines USES Looped)
