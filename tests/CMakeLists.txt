find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

# Optimizing the tests costs minutes and shows nothing more; the code under test keeps its flags.
add_compile_options(-O0)

add_library(usher_test_main STATIC support/main.cpp)
target_include_directories(usher_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(usher_test_main PUBLIC Catch2::Catch2 rapidcheck)
target_compile_definitions(usher_test_main INTERFACE USHER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program for each source folder: tests/base becomes base_test.
foreach(folder ${usher_folders})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE usher_test_main usher_all
                        nlohmann_json::nlohmann_json OpenSSL::SSL)
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
