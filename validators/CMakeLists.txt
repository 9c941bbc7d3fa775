usher_library(validators)
