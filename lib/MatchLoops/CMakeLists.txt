karat_library(MatchLoops USES WordProof)
