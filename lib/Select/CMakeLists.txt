karat_library(Select USES Catalog Looped)
