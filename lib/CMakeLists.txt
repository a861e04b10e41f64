foreach(library Support AVR Algebra Kernel Operations Verify Simulate RegAlloc Unrolled
    Looped Catalog Select Routines Search WordProof MatchLoops ByteOpt ByteCheck
    CodeGen Dialect MatchScalar Lower)
  add_subdirectory(${library})
endforeach()
