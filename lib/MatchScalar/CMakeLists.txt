karat_library(MatchScalar USES CodeGen)
