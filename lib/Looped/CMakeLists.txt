karat_library(Looped USES Operations Unrolled Support)
