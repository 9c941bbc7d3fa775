usher_library(view)
