find_package(Catch2 2 REQUIRED)

# One Catch2 program for each folder of C++ tests, such as build/test_plan for tests/plan.
function(fdtd_test_program folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE Catch2::Catch2WithMain ${ARGN})
  fdtd_relocatable(test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

fdtd_test_program(model fdtd_model)
fdtd_test_program(plan fdtd_plan)
fdtd_test_program(analysis fdtd_analysis)
fdtd_test_program(kernels fdtd_run)
fdtd_test_program(config fdtd_config)
