karat_library(MatchLoops ON_IR USES WordProof Support)
