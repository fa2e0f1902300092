! The solver. Arrays may be of any supported type and rank, in host or device memory; sizes and stat
! may be integers of any kind.
module krill_solvers
  use, intrinsic :: iso_c_binding, only: c_associated, c_char, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: count_elements, to_size, to_view
  use krill_bindings
  use krill_constants
  use krill_outcomes, only: call_outcome
  use krill_reports, only: krill_report, report_of, report_of_refusal
  use krill_text, only: decimal, to_c
  implicit none
  private
  public :: krill_solve

  ! A handle with no finalizer: assignment makes an alias, and only one of them is destroyed.
  type, public :: krill_solver
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: setup, setup_coo, update, configure, solve, solve_many, ready, destroy
  end type krill_solver

  ! Goes before the caller's options, which may override it.
  character(len=*), parameter :: fortran_defaults = 'base=1 '

contains

  ! Takes a CSR matrix of n rows, by default size(ia) - 1. Replaces any earlier matrix and options.
  subroutine setup(self, ia, ja, a, options, stat, errmsg, n, ncols)
    class(krill_solver), intent(inout) :: self
    type(*), dimension(..), intent(in), target :: ia, ja, a
    character(len=*), intent(in), optional :: options
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    class(*), intent(in), optional :: n, ncols
    type(call_outcome) :: outcome
    type(c_array) :: ia_view, ja_view, a_view
    character(len=:, kind=c_char), allocatable :: words
    integer(int64) :: rows, cols

    call to_view(ia, 'ia', ia_view, outcome)
    call to_view(ja, 'ja', ja_view, outcome)
    call to_view(a, 'a', a_view, outcome)
    if (present(n)) then
      call to_size(n, 'n', rows, outcome)
    else
      call count_rows(ia_view, 'setup needs n', rows, outcome)
    end if
    cols = rows
    if (present(ncols)) call to_size(ncols, 'ncols', cols, outcome)
    call to_c(options, words)
    call create_handle(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_setup(self%handle, rows, cols, ia_view, ja_view, &
                                                       a_view, fortran_defaults//words))
    if (.not. self%ready()) call self%destroy()
    call outcome%finish(stat, errmsg)
  end subroutine setup

  ! The same for nnz coordinate entries, by default all of them. Duplicates are summed.
  subroutine setup_coo(self, n, rows, cols, values, options, stat, errmsg, nnz)
    class(krill_solver), intent(inout) :: self
    class(*), intent(in) :: n
    type(*), dimension(..), intent(in), target :: rows, cols, values
    character(len=*), intent(in), optional :: options
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    class(*), intent(in), optional :: nnz
    type(call_outcome) :: outcome
    type(c_array) :: rows_view, cols_view, values_view
    character(len=:, kind=c_char), allocatable :: words
    integer(int64) :: order, entries

    call to_size(n, 'n', order, outcome)
    call to_view(rows, 'rows', rows_view, outcome)
    call to_view(cols, 'cols', cols_view, outcome)
    call to_view(values, 'values', values_view, outcome)
    if (present(nnz)) then
      call to_size(nnz, 'nnz', entries, outcome)
    else
      call count_entries(rows_view, cols_view, values_view, entries, outcome)
    end if
    call to_c(options, words)
    call create_handle(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_setup_coo(self%handle, order, entries, rows_view, &
                                                           cols_view, values_view, &
                                                           fortran_defaults//words))
    if (.not. self%ready()) call self%destroy()
    call outcome%finish(stat, errmsg)
  end subroutine setup_coo

  ! Takes new values, in the order given to setup.
  subroutine update(self, values, options, stat, errmsg)
    class(krill_solver), intent(in) :: self
    type(*), dimension(..), intent(in), target :: values
    character(len=*), intent(in), optional :: options
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: values_view
    character(len=:, kind=c_char), allocatable :: words

    call require_ready(self, outcome)
    call to_view(values, 'values', values_view, outcome)
    call to_c(options, words)
    if (outcome%ok()) call outcome%take(c_solver_update(self%handle, values_view, words))
    call outcome%finish(stat, errmsg)
  end subroutine update

  ! Changes the options that are named, and keeps the others.
  subroutine configure(self, options, stat, errmsg)
    class(krill_solver), intent(in) :: self
    character(len=*), intent(in) :: options
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    character(len=:, kind=c_char), allocatable :: words

    call require_ready(self, outcome)
    call to_c(options, words)
    if (outcome%ok()) call outcome%take(c_solver_configure(self%handle, words))
    call outcome%finish(stat, errmsg)
  end subroutine configure

  ! Solves one system, whatever the ranks of b and x, from the guess in x.
  subroutine solve(self, b, x, report, stat, errmsg)
    class(krill_solver), intent(in) :: self
    type(*), dimension(..), intent(in), target :: b
    type(*), dimension(..), intent(inout), target :: x
    type(krill_report), intent(out), optional :: report
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: b_view, x_view
    type(c_report) :: raw

    call require_ready(self, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_view(x, 'x', x_view, outcome)
    if (outcome%ok()) then
      call outcome%take(c_solver_solve(self%handle, b_view, x_view, raw))
      if (present(report)) report = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine solve

  ! Solves a system for each index of the last dimension of b and x.
  subroutine solve_many(self, b, x, report, stat, errmsg)
    class(krill_solver), intent(in) :: self
    type(*), dimension(..), intent(in), target :: b
    type(*), dimension(..), intent(inout), target :: x
    type(krill_report), intent(inout), optional :: report(:)
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: b_view, x_view
    type(c_report), allocatable :: raw(:) ! absent for C unless allocated
    integer(int64) :: systems

    call require_ready(self, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_view(x, 'x', x_view, outcome)
    call count_systems(b_view, x_view, report, systems, outcome)
    if (present(report)) call make_room(report, systems, raw, outcome)
    if (outcome%ok()) then
      call outcome%take(c_solver_solve_many(self%handle, systems, b_view, x_view, raw))
      if (allocated(raw)) report(:systems) = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine solve_many

  ! True between setup and destroy.
  pure logical function ready(self)
    class(krill_solver), intent(in) :: self

    ready = c_solver_ready(self%handle) /= 0
  end function ready

  ! Harmless on a solver that is not set up.
  subroutine destroy(self)
    class(krill_solver), intent(inout) :: self
    type(call_outcome) :: outcome

    call outcome%take(c_solver_destroy(self%handle))
    call outcome%finish()
  end subroutine destroy

  ! Set-up, one solve and destruction.
  subroutine krill_solve(ia, ja, a, b, x, report, options, stat, errmsg)
    type(*), dimension(..), intent(in), target :: ia, ja, a, b
    type(*), dimension(..), intent(inout), target :: x
    type(krill_report), intent(out), optional :: report
    character(len=*), intent(in), optional :: options
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: ia_view, ja_view, a_view, b_view, x_view
    type(c_report) :: raw
    character(len=:, kind=c_char), allocatable :: words
    integer(int64) :: rows

    call to_view(ia, 'ia', ia_view, outcome)
    call to_view(ja, 'ja', ja_view, outcome)
    call to_view(a, 'a', a_view, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_view(x, 'x', x_view, outcome)
    call count_rows(ia_view, 'krill_solve needs the section ia(1:n+1)', rows, outcome)
    call to_c(options, words)
    if (outcome%ok()) then
      call outcome%take(c_solve(rows, ia_view, ja_view, a_view, b_view, x_view, raw, &
                                fortran_defaults//words))
      if (present(report)) report = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine krill_solve

  ! A live solver keeps its handle, so that its aliases stay good.
  subroutine create_handle(self, outcome)
    class(krill_solver), intent(inout) :: self
    type(call_outcome), intent(inout) :: outcome

    if (.not. c_associated(self%handle)) call outcome%take(c_solver_create(self%handle))
  end subroutine create_handle

  pure subroutine require_ready(self, outcome)
    class(krill_solver), intent(in) :: self
    type(call_outcome), intent(inout) :: outcome

    if (.not. self%ready()) call outcome%fail(krill_error_state, &
                                              'the solver is not set up; call setup first')
  end subroutine require_ready

  subroutine count_rows(ia, remedy, rows, outcome)
    type(c_array), intent(in) :: ia
    character(len=*), intent(in) :: remedy
    integer(int64), intent(out) :: rows
    type(call_outcome), intent(inout) :: outcome

    call count_elements(ia, 'ia', remedy, rows, outcome)
    if (rows == 0) call outcome%fail(krill_error_length, 'ia has 0 elements but needs at least 1')
    rows = rows - 1
  end subroutine count_rows

  subroutine count_entries(rows, cols, values, entries, outcome)
    type(c_array), intent(in) :: rows, cols, values
    integer(int64), intent(out) :: entries
    type(call_outcome), intent(inout) :: outcome
    character(len=*), parameter :: remedy = 'setup_coo needs nnz'
    integer(int64) :: cols_size, values_size

    call count_elements(rows, 'rows', remedy, entries, outcome)
    call count_elements(cols, 'cols', remedy, cols_size, outcome)
    call count_elements(values, 'values', remedy, values_size, outcome)
    if (cols_size == entries .and. values_size == entries) return
    call outcome%fail(krill_error_length, 'rows, cols and values have '//trim(decimal(entries))// &
                      ', '//trim(decimal(cols_size))//' and '//trim(decimal(values_size))// &
                      ' elements, so '//remedy)
  end subroutine count_entries

  ! The first of b, x and report whose last extent is known decides.
  subroutine count_systems(b, x, report, systems, outcome)
    type(c_array), intent(in) :: b, x
    type(krill_report), intent(in), optional :: report(:)
    integer(int64), intent(out) :: systems
    type(call_outcome), intent(inout) :: outcome

    systems = 0
    if (min(b%rank, x%rank) < 2) call outcome%fail(krill_error_length, 'solve_many needs b and'// &
                                                   ' x of rank 2 or more, a column for each system')
    if (.not. outcome%ok()) return
    systems = b%extent(b%rank)
    if (systems == unknown_extent) systems = x%extent(x%rank)
    if (systems == unknown_extent .and. present(report)) systems = size(report, kind=int64)
    if (systems == unknown_extent) call outcome%fail(krill_error_size, 'b and x are assumed-'// &
                                                     'size arrays, so solve_many needs report')
  end subroutine count_systems

  subroutine make_room(report, systems, raw, outcome)
    type(krill_report), intent(in) :: report(:)
    integer(int64), intent(in) :: systems
    type(c_report), allocatable, intent(out) :: raw(:)
    type(call_outcome), intent(inout) :: outcome
    integer(int64) :: reports
    integer :: stat

    reports = size(report, kind=int64)
    if (reports < systems) call outcome%fail(krill_error_length, 'report has '// &
                                             trim(decimal(reports))//' elements but needs '// &
                                             trim(decimal(systems)))
    if (.not. outcome%ok()) return
    allocate (raw(systems), stat=stat)
    if (stat /= 0) call outcome%fail(krill_error_memory, 'out of host memory for the reports')
  end subroutine make_room
end module krill_solvers
