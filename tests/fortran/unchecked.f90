! Makes the call that its first argument names, with neither stat nor report. The scripts run it.
program unchecked
  use, intrinsic :: iso_fortran_env, only: real64
  use harness
  use krill
  implicit none
  type(krill_solver) :: solver
  type(krill_context) :: context
  character(len=100) :: which, options, errmsg
  real(real64) :: x(3, 1)

  call get_command_argument(1, which)
  call get_command_argument(2, options)
  x = 0
  call solver%setup(ia3, ja3, t_values, options)
  select case (which)
  case ('setup')
    call solver%setup(ia3, ja3 + 1, t_values, errmsg=errmsg)
  case ('setup_coo')
    call solver%setup_coo(3, ja3, ja3, t_values > 0)
  case ('update')
    call solver%update(t_values(:6))
  case ('configure')
    call solver%configure('colour=red')
  case ('real_stat')
    call solver%configure('', stat=x(1, 1))
  case ('solve')
    call solver%solve(t_b, x)
  case ('solve_many')
    call solver%solve_many(spread(t_b, 2, 1), x)
  case ('krill_solve')
    call krill_solve(ia3, ja3, t_values, t_b, x, options=options)
  case ('write')
    call solver%write('system  ', t_b, x)
  case ('copy')
    call context%copy(t_b, x)
  end select
  call solver%destroy()
  print '(a)', 'returned'
end program unchecked
