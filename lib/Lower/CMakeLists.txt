karat_library(Lower USES CodeGen Recognize Evaluate Catalog Verify)
