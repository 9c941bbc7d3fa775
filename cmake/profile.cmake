# Profile-guided optimisation of the folders that judge a review. They are compiled twice: first with counters, for
# cmake/train.cpp to run, and then with what it counted.

# GCC otherwise knows a function by a checksum of its object file's name, which differs between the two.
set(same_ids --param=profile-func-internal-id=1)

add_executable(usher_train EXCLUDE_FROM_ALL cmake/train.cpp)
target_link_libraries(usher_train PRIVATE usher_cluster usher_kube usher_validators_instrumented usher_policy
                      usher_workload_instrumented usher_document usher_diagnostic
                      usher_scheduling_instrumented usher_view_instrumented usher_schema_instrumented usher_cel
                      usher_base_instrumented)
target_link_options(usher_train PRIVATE -fprofile-generate)

set(forget_counts "")
set(copy_counts "")
foreach(folder ${usher_profiled_folders})
  set(counted ${PROJECT_BINARY_DIR}/${folder}/CMakeFiles/usher_${folder}_instrumented.dir)
  list(APPEND forget_counts COMMAND find ${counted} -name *.gcda -delete)
  list(APPEND copy_counts COMMAND ${CMAKE_COMMAND} -E chdir ${counted}
       find . -name *.gcda -exec cp --parents --target-directory=../usher_${folder}.dir {} +)
endforeach()
add_custom_command(OUTPUT profile.stamp DEPENDS usher_train VERBATIM
                   ${forget_counts}
                   COMMAND usher_train ${PROJECT_SOURCE_DIR}/tests/data/cases
                   ${copy_counts}
                   COMMAND ${CMAKE_COMMAND} -E touch profile.stamp)
add_custom_target(usher_profile DEPENDS profile.stamp)

foreach(folder ${usher_profiled_folders})
  target_compile_options(usher_${folder}_instrumented PRIVATE -fprofile-generate ${same_ids}
                         -Wno-maybe-uninitialized)  # The counters mislead this one.
  # The first compilation has checked the same code for warnings.
  target_compile_options(usher_${folder} PRIVATE -fprofile-use -fprofile-partial-training ${same_ids} -w)
  add_dependencies(usher_${folder} usher_profile)
endforeach()
