module krill_solver_modes
  use krill_solver_stencils, only: solver_with_stencils
  implicit none
  private

  type, public, abstract, extends(solver_with_stencils) :: solver_with_modes
  end type solver_with_modes
end module krill_solver_modes
