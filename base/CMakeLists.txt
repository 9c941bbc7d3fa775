usher_library(base LIBRARIES simdjson::simdjson ALONE json_reader.cpp)
add_compile_definitions(USHER_VERSION="${PROJECT_VERSION}")
