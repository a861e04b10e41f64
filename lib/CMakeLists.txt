foreach(library Support AVR Algebra Kernel Operations Verify Simulate RegAlloc Unrolled
    Looped Catalog Select Search WordProof MatchLoops CodeGen Dialect MatchScalar Lower)
  add_subdirectory(${library})
endforeach()
