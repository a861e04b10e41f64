karat_library(MatchScalar ON_IR USES CodeGen)
