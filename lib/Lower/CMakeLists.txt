karat_library(Lower USES MatchScalar MatchLoops Select Verify)
