karat_library(WordProof USES Algebra)
