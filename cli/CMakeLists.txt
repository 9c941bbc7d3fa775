usher_library(cli LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::re2 PkgConfig::yamlcpp Threads::Threads)

add_executable(usher main.cpp)
target_link_libraries(usher PRIVATE usher_all)
set_target_properties(usher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
