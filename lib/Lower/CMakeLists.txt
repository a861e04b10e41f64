karat_library(Lower ON_IR USES MatchScalar MatchLoops Routines Select Support Verify)
