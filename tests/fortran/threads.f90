! Threads with a solver each see their own options, errors and answers.
program threads
  use, intrinsic :: iso_fortran_env, only: real64
  use callbacks
  use harness
  use krill
  implicit none
  integer, parameter :: workers = 8
  logical :: passed(workers)
  integer :: worker, rounds

  rounds = merge(3, 100, small())
  do while (next_backend())
    !$omp parallel do num_threads(workers) schedule(static, 1)
    do worker = 1, workers
      passed(worker) = works(worker)
    end do
    call check(all(passed), 'eight threads solve and fail independently')
    !$omp parallel do num_threads(workers) schedule(static, 1)
    do worker = 1, workers
      passed(worker) = calls_back(worker)
    end do
    call check(all(passed), 'eight threads each get their own callbacks and contexts')
  end do
  call finish()

contains

  ! Each worker's options differ in length, and its message in wording.
  recursive logical function works(id)
    integer, intent(in) :: id
    type(krill_solver) :: solver
    type(krill_report) :: report
    real(real64) :: x(3)
    character(len=200) :: errmsg
    integer :: round, stat

    works = .true.
    call solver%setup(ia3, ja3, t_values, repeat(' ', 10*id)//on_backend//'guess=zero')
    do round = 1, rounds
      call solver%configure('<'//repeat('z', id)//'>=1', stat, errmsg)
      works = works .and. stat == krill_error_option .and. &
              index(errmsg, '<'//repeat('z', id)//'>') > 0
      call solver%update(id*t_values, repeat(' ', id)//'rtol=1e-9')
      call solver%solve(t_b, x, report)
      works = works .and. report%converged .and. near(id*x, solution)
    end do
    call solver%destroy()
  end function works

  recursive logical function calls_back(id)
    integer, intent(in) :: id
    type(krill_solver) :: solver
    type(krill_report) :: report
    type(record), target :: product, seen
    real(real64) :: x(3)
    integer :: round

    calls_back = .true.
    product%scale = id
    do round = 1, rounds
      seen = record()
      call solver%set_monitor(watch, seen)
      call solver%set_logger(take_line, seen)
      call solver%setup_operator(3, scaled_t, x, product, options=on_backend// &
                                 'method=cg guess=zero log=summary name=q'//repeat('z', id)//'q')
      call solver%solve(t_b, x, report)
      calls_back = calls_back .and. near(id*x, solution) .and. &
                   seen%calls == report%iterations + 1 .and. &
                   index(seen%text, 'q'//repeat('z', id)//'q') > 0
      call solver%destroy()
    end do
  end function calls_back
end program threads
