! Krill: sparse linear solvers for GPUs and CPUs. This is the one module that programs use.
module krill
  use krill_constants
  use krill_contexts, only: krill_context
  use krill_reports, only: krill_report
  use krill_solvers, only: krill_solve, krill_solver
  implicit none
  public
end module krill
