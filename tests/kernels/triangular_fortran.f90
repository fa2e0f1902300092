! Triangular solves from Fortran, on U = tridiag(-2, 4, -1), whose triangles give exact answers.
program triangular_fortran
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  real(real64), parameter :: lower_b(3) = [4, 6, 8], unit_upper_b(3) = [-1, -1, 3]
  real(real64), parameter :: transposed_b(3) = [0, 2, 12]
  type(krill_context) :: context
  type(krill_trisolver) :: triangle
  integer(int32), target :: ia(4)
  integer(int64), target :: ja(7)
  real(real64), target :: a(7), x(5)
  integer(int32) :: stat
  character(len=200) :: errmsg

  ia = ia3
  ja = ja3
  do while (next_backend())
    a = u_values
    call context%create(on_backend)
    call triangle%solve(lower_b, x, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'a solve before setup')

    call triangle%setup(context, krill_csr(3, 3, ia, ja, a), 'lower')
    x = 9
    call triangle%solve(lower_b, x(5:1:-2))
    call check(same_bits(x, real([3, 9, 2, 9, 1], real64)), 'a lower triangle fills a section')

    call triangle%setup(context, krill_csr(3, 3, ia, ja, a), 'upper', unit_diagonal=.true.)
    x(:3) = unit_upper_b
    call triangle%solve(x)
    call check(same_bits(x(:3), solution), 'a unit upper triangle solves in place')

    call triangle%setup(context, krill_csr(3, 3, ia, ja, a), 'L', op='T')
    call triangle%update(2*u_values)
    call triangle%solve(2*transposed_b, x)
    call check(same_bits(x(:3), solution), 'a transposed triangle takes new values')

    a(4) = 0
    call triangle%update(a, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_value, 'row 2 ', 'a zero pivot')
    call triangle%setup(context, krill_csr(3, 3, ia, ja, a), 'left', stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_option, "'left'", 'an unknown triangle')
    x = 0
    call triangle%solve(2*transposed_b, x)
    call check(same_bits(x(:3), solution), 'failed calls keep the old triangle')

    call triangle%destroy()
    call triangle%destroy()
    call context%destroy()
  end do
  call finish()
end program triangular_fortran
