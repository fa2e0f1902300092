! The solver. Arrays may be of any supported type and rank, in host or device memory; sizes and stat
! may be integers of any kind.
#include "krill_any_type.inc"
module krill_solvers
  use, intrinsic :: iso_c_binding, only: c_char, c_int32_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use krill_arguments, only: no_array, to_optional_view, to_output_view, to_size, to_view
  use krill_bindings
  use krill_constants
  use krill_matrices, only: to_operation
  use krill_outcomes, only: call_outcome
  use krill_reports, only: krill_report, report_of, report_of_refusal
  use krill_shapes, only: count_rows
  use krill_solver_handles, only: share_refusal, to_ready_handle, to_setup_words
  use krill_solver_numbering, only: solver_with_numbering
  use krill_text, only: decimal, to_c
  implicit none
  private
  public :: krill_solve

  type, public, extends(solver_with_numbering) :: krill_solver
  contains
    procedure :: configure, solve, solve_many, set_null_space, history
    procedure :: write => write_system
  end type krill_solver

contains

  ! Changes the options that are named, and keeps the others.
  subroutine configure(self, options, stat, errmsg)
    class(krill_solver), intent(in) :: self
    character(len=*), intent(in) :: options
    include 'krill_call.inc'
    type(c_ptr) :: handle
    character(len=:, kind=c_char), allocatable :: words

    call to_ready_handle(self, handle, outcome)
    call to_c(options, words)
    if (outcome%ok()) call outcome%take(c_solver_configure(handle, words))
    call outcome%finish(stat, errmsg)
  end subroutine configure

  ! Solves one system, whatever the ranks of b and x, from the guess in x. With op='T' or 'C' the
  ! matrix is the transpose or the adjoint.
  subroutine solve(self, b, x, report, stat, errmsg, op)
    class(krill_solver), intent(in) :: self
    ANY_TYPE, dimension(..), intent(in), target :: b
    ANY_TYPE, dimension(..), intent(inout), target :: x
    type(krill_report), intent(out), optional :: report
    character(len=*), intent(in), optional :: op
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: b_view, x_view
    type(c_report) :: raw
    integer(c_int32_t) :: operation
    MAY_BE_ON_DEVICE_2(b, x)

    call to_ready_handle(self, handle, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_output_view(x, 'x', x_view, outcome)
    call to_operation(op, operation, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) then
      if (operation == 0) then
        call outcome%take(c_solver_solve(handle, b_view, x_view, raw))
      else
        call outcome%take(c_solver_solve_transposed(handle, operation, b_view, x_view, raw))
      end if
      if (present(report)) report = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine solve

  ! Solves a system for each index of the last dimension of b and x.
  subroutine solve_many(self, b, x, report, stat, errmsg)
    class(krill_solver), intent(in) :: self
    ANY_TYPE, dimension(..), intent(in), target :: b
    ANY_TYPE, dimension(..), intent(inout), target :: x
    type(krill_report), intent(inout), optional :: report(:)
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: b_view, x_view
    type(c_report), allocatable :: raw(:) ! absent for C unless allocated
    integer(int64) :: systems
    MAY_BE_ON_DEVICE_2(b, x)

    call to_ready_handle(self, handle, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_output_view(x, 'x', x_view, outcome)
    call count_systems(b_view, x_view, report, systems, outcome)
    if (present(report)) call make_room(report, systems, raw, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) then
      call outcome%take(c_solver_solve_many(handle, systems, b_view, x_view, raw))
      if (allocated(raw)) report(:systems) = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine solve_many

  ! Takes one null vector of any rank, or `count` that the last dimension numbers. With no vectors,
  ! removes those that are set.
  subroutine set_null_space(self, vectors, count, stat, errmsg)
    class(krill_solver), intent(in) :: self
    ANY_TYPE, dimension(..), intent(in), target, optional :: vectors
    class(*), intent(in), optional :: count
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: view
    integer(int64) :: number
    MAY_BE_ON_DEVICE_1(vectors)

    call to_ready_handle(self, handle, outcome)
    call to_optional_view(vectors, 'vectors', view, outcome)
    number = merge(1, 0, present(vectors))
    if (present(count)) call to_size(count, 'count', number, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_set_null_space(handle, number, view))
    call outcome%finish(stat, errmsg)
  end subroutine set_null_space

  ! Allocates residuals(0:iterations) of the latest solve.
  subroutine history(self, residuals, stat, errmsg)
    class(krill_solver), intent(in) :: self
    real(real64), allocatable, intent(out), target :: residuals(:)
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: view
    integer(int64) :: count
    integer :: failure

    call to_ready_handle(self, handle, outcome)
    if (outcome%ok()) call outcome%take(c_solver_history(handle, no_array, count))
    if (outcome%ok()) then
      allocate (residuals(0:count - 1), stat=failure)
      if (failure /= 0) call outcome%fail(krill_error_memory, 'out of host memory for the history')
      if (outcome%ok()) call to_view(residuals(:), 'residuals', view, outcome)
      if (outcome%ok() .and. count > 0) call outcome%take(c_solver_history(handle, view, count))
    end if
    call outcome%finish(stat, errmsg)
  end subroutine history

  ! Writes the system, the guess x and the options for `krill-solve --replay prefix`.
  subroutine write_system(self, prefix, b, x, stat, errmsg)
    class(krill_solver), intent(in) :: self
    character(len=*), intent(in) :: prefix
    ANY_TYPE, dimension(..), intent(in), target :: b, x
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: b_view, x_view
    character(len=:, kind=c_char), allocatable :: path
    MAY_BE_ON_DEVICE_2(b, x)

    call to_ready_handle(self, handle, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_view(x, 'x', x_view, outcome)
    call to_c(prefix, path)
    call share_refusal(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_write(handle, path, b_view, x_view))
    call outcome%finish(stat, errmsg)
  end subroutine write_system

  ! Set-up, one solve and destruction.
  subroutine krill_solve(ia, ja, a, b, x, report, options, stat, errmsg)
    ANY_TYPE, dimension(..), intent(in), target :: ia, ja, a, b
    ANY_TYPE, dimension(..), intent(inout), target :: x
    type(krill_report), intent(out), optional :: report
    character(len=*), intent(in), optional :: options
    include 'krill_call.inc'
    type(c_array) :: ia_view, ja_view, a_view, b_view, x_view
    type(c_report) :: raw
    character(len=:, kind=c_char), allocatable :: words
    integer(int64) :: rows
    MAY_BE_ON_DEVICE_5(ia, ja, a, b, x)

    call to_view(ia, 'ia', ia_view, outcome)
    call to_view(ja, 'ja', ja_view, outcome)
    call to_view(a, 'a', a_view, outcome)
    call to_view(b, 'b', b_view, outcome)
    call to_output_view(x, 'x', x_view, outcome)
    call count_rows(ia_view, 'krill_solve needs the section ia(1:n+1)', rows, outcome)
    call to_setup_words(options, words)
    if (outcome%ok()) then
      call outcome%take(c_solve(rows, ia_view, ja_view, a_view, b_view, x_view, raw, words))
      if (present(report)) report = report_of(raw)
    else if (present(report)) then
      report = report_of_refusal(outcome)
    end if
    call outcome%finish(stat, errmsg, reported=present(report))
  end subroutine krill_solve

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
