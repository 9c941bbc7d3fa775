usher_library(scheduling)
