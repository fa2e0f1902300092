module krill_solver_exchange
  use krill_solver_modes, only: solver_with_modes
  implicit none
  private

  type, public, abstract, extends(solver_with_modes) :: solver_with_exchange
  end type solver_with_exchange
end module krill_solver_exchange
