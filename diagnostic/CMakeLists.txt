usher_library(diagnostic)
