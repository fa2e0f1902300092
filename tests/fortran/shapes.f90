! Arrays that are longer than needed, too short, assumed-size, or of high rank.
program shapes
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use harness
  use krill
  implicit none
  real(real64), parameter :: spare = -99
  integer(int32), parameter :: rows3(7) = int([1, 1, 2, 2, 2, 3, 3], int32)
  type(krill_solver) :: solver
  real(real64) :: x(5), many(3, 2)
  integer(int32) :: stat
  character(len=200) :: errmsg

  do while (next_backend())
    call test_long()
    call test_short()
    if (moves_assumed_size()) then
      call test_misplaced(ja3, t_values, t_b, x)
    else
      call test_assumed_size(ia3, ja3, t_values, rows3, t_b, x)
      call test_lower_bounds(ja3, t_values, rows3, x)
      call test_assumed_columns(reshape([t_b, 2*t_b], [3, 2]), many)
    end if
    call test_ranks()
  end do
  call solver%destroy()
  call finish()

contains

  subroutine check_solves(name)
    character(len=*), intent(in) :: name

    x = [0*solution, spare, spare]
    call solver%solve([t_b, nan], x)
    call check(near(x(:3), solution) .and. same_bits(x(4:), [spare, spare]), name)
  end subroutine check_solves

  subroutine test_long()
    call solver%setup(ia3, [ja3, -1_int32], [t_values, nan], on_backend)
    call check_solves('spare room in ja, a, b and x is left alone')
    call solver%setup([ia3, -1_int32], ja3, u_values, on_backend, n=3, ncols=3)
    call solver%update([t_values, nan])
    call check_solves('ia may be longer if n is given, and so may the values of update')
    call solver%setup_coo(3, [rows3, -1_int32], ja3, [t_values, nan, nan], on_backend, nnz=7)
    call check_solves('the arrays of setup_coo may be longer if nnz is given')
  end subroutine test_long

  subroutine test_short()
    integer, volatile :: last ! hides an empty section from the compiler

    call solver%setup(ia3, ja3(:6), t_values, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '6 elements', 'a short ja')
    call solver%setup(ia3, ja3, t_values(:6), on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '6 elements', 'a short a')
    call solver%setup(ia3, ja3, t_values, on_backend, stat, errmsg, n=4)
    call check_refusal(stat, errmsg, krill_error_length, '4 elements', 'a short ia')
    call solver%setup(ia3(:0), ja3, t_values, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'ia has 0', 'an empty ia')
    call solver%setup(ia3, ja3, t_values, on_backend, stat, errmsg, n=-1)
    call check_refusal(stat, errmsg, krill_error_size, 'negative', 'a negative n')
    call solver%setup(ia3, ja3, t_values, on_backend, stat, errmsg, ncols=4)
    call check_refusal(stat, errmsg, krill_error_size, 'square', 'a matrix that is not square')
    call solver%setup_coo(3, rows3, ja3, [t_values, nan], on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '7, 7 and 8', 'COO of unequal sizes')
    call solver%setup_coo(3, rows3, ja3, t_values, on_backend, stat, errmsg, nnz=8)
    call check_refusal(stat, errmsg, krill_error_length, '7 elements', 'an nnz past the end')
    call solver%update(t_values(:6), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '6 elements', 'a short update')
    call solver%solve(t_b, x(:2), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'x has 2', 'a short x')
    last = 1
    call solver%solve(t_b, x(5:last), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'x has 0', 'an empty section')
    call check_solves('the solver outlives these refusals')
  end subroutine test_short

  subroutine test_assumed_size(ia, ja, a, rows, b, y)
    integer(int32), intent(in) :: ia(*), ja(*), rows(*)
    real(real64), intent(in) :: a(*), b(*)
    real(real64), intent(inout) :: y(*)

    call solver%setup(ia, ja, a, on_backend, n=3)
    call solver%update(a)
    y(:3) = 0
    call solver%solve(b, y)
    call check(near(y(:3), solution), 'assumed-size arrays work')
    call solver%setup_coo(3, rows, ja, a, on_backend, nnz=7)
    y(:3) = 0
    call solver%solve(b, y)
    call check(near(y(:3), solution), 'setup_coo takes assumed-size arrays')
    y(:3) = 0
    call krill_solve(ia(:4), ja, a, b, y, options=on_backend)
    call check(near(y(:3), solution), 'krill_solve takes assumed-size arrays')
    call solver%setup(ia, ja, a, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs n', 'ia(*) without n')
    call solver%setup_coo(3, rows, ja, a, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs nnz', 'rows(*) without nnz')
    call krill_solve(ia, ja, a, b, y, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'ia(1:n+1)', 'ia(*) in krill_solve')
  end subroutine test_assumed_size

  subroutine test_lower_bounds(ja, a, rows, y)
    integer(int32), intent(in) :: ja(0:*), rows(-5:*)
    real(real64), intent(in) :: a(2:*)
    real(real64), intent(inout) :: y(0:*)

    call solver%setup_coo(3, rows, ja, a, on_backend, nnz=7)
    y(:2) = 0
    call solver%solve(t_b, y)
    call check(near(y(:2), solution), 'assumed-size arrays work, whatever their lower bound')
    call solver%setup_coo(3, rows, ja, a, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs nnz', 'rows(-5:*) without nnz')
  end subroutine test_lower_bounds

  subroutine test_misplaced(ja, a, b, y)
    integer(int32), intent(in) :: ja(*)
    real(real64), intent(in) :: a(2:*), b(1, 0:*)
    real(real64), intent(inout) :: y(0:*)

    call solver%setup(ia3, ja(:7), a, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'wrong address', 'a misplaced a(2:*)')
    call solver%setup(ia3, ja(:7), a(:8), on_backend)
    y(:4) = spare
    call solver%solve(b, y(:2), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'b is an assumed-size', 'b(1, 0:*)')
    call solver%solve(b(:, :2), y, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'x is an assumed-size', 'x(0:*)')
    call check(same_bits(y(:4), spread(spare, 1, 5)), 'a refused x is left alone')
    call solver%solve(b(:, :2), y(:2))
    call check(near(y(:2), solution), 'sections of assumed-size arrays work')
  end subroutine test_misplaced

  subroutine test_assumed_columns(b, y)
    real(real64), intent(in) :: b(3, *)
    real(real64), intent(inout) :: y(3, *)
    type(krill_report) :: reports(2)

    y(:, :2) = 0
    call solver%solve_many(b, y, reports)
    call check(near([y(:, :2)], [solution, 2*solution]), 'the reports may count the systems')
    y(:, :2) = 0
    call solver%solve_many(b, y(:, :2))
    call check(near([y(:, :2)], [solution, 2*solution]), 'x may count the systems')
    call solver%solve_many(b, y, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs report', 'an unknown count')
  end subroutine test_assumed_columns

  subroutine test_ranks()
    real(real64) :: b(32), deep(2, 2, 2, 2, 2, 2), gaps(3, 3, 3, 3, 3), scalar
    integer :: i

    b = [(real(i, real64), i=1, 32)]
    call solver%setup([(i, i=1, 33)], [(i, i=1, 32)], spread(2.0_real64, 1, 32), &
                      on_backend//'guess=zero')
    deep = spare
    call solver%solve(reshape(b, [4, 8]), deep(:, :, :, :, :, 1))
    call check(near([deep], [b/2, spread(spare, 1, 32)]), 'b of rank 2, x of rank 5: one system')
    call solver%solve_many(reshape([-b, b], [32, 2]), deep)
    call check(near([deep], [-b/2, b/2]), 'solve_many counts by the last of six dimensions')
    call solver%solve(b, deep, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'exactly 32', 'a large x of high rank')
    call solver%solve(reshape(b, [5, 6]), deep(:, :, :, :, :, 1), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'exactly 32', 'a small b of rank 2')
    call solver%solve(b, gaps(:2, :2, :2, :2, :2), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'x has rank 5', 'five strided dimensions')
    scalar = 0
    call krill_solve([1, 2], 1, 4.0_real64, 2.0_real64, scalar, options=on_backend)
    call check(near([scalar], [0.5_real64]), 'a scalar is an array of one element')
  end subroutine test_ranks
end program shapes
