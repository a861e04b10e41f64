karat_library(Lower USES MatchScalar MatchLoops Routines Select Support Verify)
