# A user's project, with a program for each of KRILL_COMPONENTS.
cmake_minimum_required(VERSION 3.13)
project(user C)
if(fortran IN_LIST KRILL_COMPONENTS)
  enable_language(Fortran)
endif()

set(KRILL_VERSION 0.1 CACHE STRING "The version to ask for")
find_package(Krill ${KRILL_VERSION} REQUIRED COMPONENTS ${KRILL_COMPONENTS})

set(krill_sources ../../../examples/cg.c)
set(fortran_sources ../../../examples/heat.f90)
set(mpi_sources ../ranks.c)
set(mpi_fortran_sources ../expectations.f90 ../ranks.f90)
foreach(component IN LISTS KRILL_COMPONENTS)
  add_executable(use_${component} ${${component}_sources})
  target_link_libraries(use_${component} PRIVATE Krill::${component} m)
endforeach()
