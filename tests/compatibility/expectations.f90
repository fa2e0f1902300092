! What the Fortran programs of this folder share. They see nothing of Krill but its installed copy.
module expectations
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  implicit none
  public

  ! T = tridiag(-1, 2, -1), for which T (1, 2, 3) = (0, 0, 4).
  integer, target :: ia(4) = [1, 3, 6, 8], ja(7) = [1, 2, 1, 2, 3, 2, 3]
  integer, target :: rows(7) = [1, 1, 2, 2, 2, 3, 3]
  real(real64), target :: a(7) = [2, -1, -1, 2, -1, -1, 2], b(3) = [0, 0, 4]

  ! Every call's stat and errmsg
  integer :: s = 0
  character(len=200) :: e = ''

contains

  ! The last call succeeded, and the claim holds.
  subroutine expect(what, claim)
    character(len=*), intent(in) :: what
    logical, intent(in), optional :: claim
    logical :: holds

    holds = s == 0
    if (present(claim)) holds = holds .and. claim
    if (holds) return
    write (error_unit, '(4a)') what, ' fails; the last message is "', trim(e), '"'
    error stop 1
  end subroutine expect

  pure logical function near(x, wanted)
    real(real64), intent(in) :: x(:)
    integer, intent(in) :: wanted(:)

    near = all(abs(x - wanted) < 1e-6_real64)
  end function near
end module expectations
