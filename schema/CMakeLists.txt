usher_library(schema)
