! What a solver offers beside a plain solve: transposes, null spaces, its history, its product and
! preconditioner, and files to replay.
program services
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  type(krill_solver) :: solver
  type(krill_report) :: report
  real(real64) :: x(3)
  character(len=300) :: errmsg = ''
  integer(int32) :: stat = -1

  do while (next_backend())
    call test_before_setup()
    call test_transposes()
    call test_null_spaces()
    call test_history()
    call test_own_loop()
    call solver%destroy()
  end do
  call finish()

contains

  subroutine test_before_setup()
    real(real64), allocatable :: residuals(:)

    call solver%set_stream(c_null_ptr, stat)
    call check(stat == krill_success .and. .not. solver%ready(), 'a stream is no set-up')
    call solver%history(residuals, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'an early history')
    call solver%multiply(t_b, x, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'an early product')
    call solver%set_null_space(t_b, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'an early null space')
    call solver%write('unwritten', t_b, t_b, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'an early write')
    call solver%setup(ia3, ja3, t_values, on_backend)
    call solver%write('no such folder/system', t_b, t_b, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_file, 'no such folder/system', 'a missing folder')
  end subroutine test_before_setup

  subroutine test_transposes()
    complex(real64), parameter :: i = (0, 1), a(2, 2) = reshape([3 + i, 1 - i, 2*i, 4 - i], [2, 2])
    complex(real64), parameter :: exact(2) = [1 + 2*i, 3 - i]
    complex(real64) :: z(2)

    call solver%setup_coo(2, [1, 2, 1, 2], [1, 1, 2, 2], a, on_backend//'guess=zero')
    call solver%solve(matmul(transpose(a), exact), z, op='T')
    call check(all(abs(z - exact) < 1e-6_real64), "op='T' solves with the transpose")
    call solver%solve(matmul(conjg(transpose(a)), exact), z, op='c')
    call check(all(abs(z - exact) < 1e-6_real64), "op='c' solves with the adjoint")
    call solver%solve(matmul(a, exact), z, op='N')
    call check(all(abs(z - exact) < 1e-6_real64), "op='N' solves with the matrix")
    call solver%solve(exact, z, report, op='X')
    call check(report%reason == krill_reason_error .and. index(report%message, "'X'") > 0, &
               'an unknown op is reported', report%message)
  end subroutine test_transposes

  subroutine test_null_spaces()
    real(real64), parameter :: chain(7) = [1, -1, -1, 2, -1, -1, 1], b(3) = [0, 1, 2]
    real(real64), parameter :: balanced(3) = [-1, 0, 1], part = sqrt(0.6_real64)
    real(real64), parameter :: pairs(4, 2) = reshape([1, 1, 0, 0, 2, 2, 1, 1], [4, 2])
    real(real64) :: y(4)

    call solver%setup(ia3, ja3, chain, on_backend//'guess=zero nullspace=constant')
    call solver%solve(b, x, report)
    call check(near([x, report%removed], [balanced, part]), 'the report says what was removed')
    call check(report%peak_bytes >= size(x)*storage_size(x)/8, 'the report counts the memory held')

    call solver%setup(ia3, ja3, chain, on_backend//'guess=zero maxit=20')
    call solver%set_null_space(reshape([real(real64) :: 5, 5, 5], [1, 3]))
    call solver%solve(b, x, report)
    call check(near([x, report%removed], [balanced, part]), 'one null vector of rank 2')
    call solver%set_null_space()
    call solver%solve(b, x, report)
    call check(.not. (report%converged .or. report%removed > 0), 'null vectors can be removed')

    call solver%setup_faces([1, 3], [2, 4], [real(real64) :: 1, 1, 1, 1], &
                            [real(real64) :: -1, -1], options=on_backend//'guess=zero')
    call solver%set_null_space(pairs, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '8', 'two null vectors with no count')
    call solver%set_null_space(pairs, 2_int64)
    call solver%solve([real(real64) :: 3, -1, 0, 8], y)
    call check(near(y, [real(real64) :: 1, -1, -2, 2]), 'two null vectors')
  end subroutine test_null_spaces

  subroutine test_history()
    real(real64), allocatable :: residuals(:)

    call solver%setup(ia3, ja3, t_values, on_backend//'guess=zero precond=none')
    call solver%history(residuals)
    call check(size(residuals) == 0, 'the history is empty before a solve')
    call solver%solve(t_b, x, report)
    call solver%history(residuals)
    call check(lbound(residuals, 1) == 0 .and. ubound(residuals, 1) == report%iterations, &
               'the history counts from iteration 0')
    call check(near(residuals, [1.0_real64, 1/2.0_real64, 1/3.0_real64, report%residual]), &
               'the history holds the residuals of CG')
  end subroutine test_history

  subroutine test_own_loop()
    call solver%setup(ia3, ja3, u_values, on_backend//'precond=jacobi')
    call solver%multiply(solution, x(3:1:-1))
    call check(near(x(3:1:-1), u_b), 'the product alone')
    call solver%precondition(u_b, x)
    call check(near(x, u_b/4), 'the preconditioner alone')
    call solver%precondition(u_b, x(:2), stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '2 elements', 'a short result')
  end subroutine test_own_loop
end program services
