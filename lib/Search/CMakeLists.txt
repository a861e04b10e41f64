karat_library(Search USES Select Verify)
