! The fields of a coupled system, as krill/fields.h describes them. They may be set before set-up,
! and last until destroy.
#include "krill_any_type.inc"
module krill_solver_fields
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: count_elements, to_optional_view, to_size
  use krill_bindings, only: c_array
  use krill_constants, only: krill_error_length
  use krill_outcomes, only: call_outcome
  use krill_solver_handles, only: share_refusal, solver_state, to_state
  use krill_solver_modes, only: solver_with_modes
  implicit none
  private

  type, public, abstract, extends(solver_with_modes) :: solver_with_fields
  contains
    procedure :: set_fields, set_field_sizes, set_schur
  end type solver_with_fields

  interface
    integer(c_int) function c_solver_set_fields(solver, rows, fields) &
      bind(c, name='krill_solver_set_fields')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: rows
      type(c_array), value :: fields
    end function c_solver_set_fields

    integer(c_int) function c_solver_set_field_sizes(solver, count, sizes) &
      bind(c, name='krill_solver_set_field_sizes')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_array), value :: sizes
    end function c_solver_set_field_sizes

    integer(c_int) function c_solver_set_schur(solver, rows, row_start, columns, values) &
      bind(c, name='krill_solver_set_schur')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: rows
      type(c_array), value :: row_start, columns, values
    end function c_solver_set_schur
  end interface

contains

  ! Takes the field of each row, from 1. `n` is the number of rows, for an array that is longer or
  ! assumed-size. With no array, removes the fields that are set.
  subroutine set_fields(self, field, stat, errmsg, n)
    class(solver_with_fields), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target, optional :: field
    class(*), intent(in), optional :: n
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: view
    integer(int64) :: rows
    MAY_BE_ON_DEVICE_1(field)

    call to_optional_view(field, 'field', view, outcome)
    if (present(n)) then
      call to_size(n, 'n', rows, outcome)
    else
      call count_elements(view, 'field', 'give n', rows, outcome)
    end if
    call to_state(self, state, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_set_fields(state%handle, rows, view))
    call outcome%finish(stat, errmsg)
  end subroutine set_fields

  ! Takes the number of rows in each of some fields that follow each other.
  subroutine set_field_sizes(self, sizes, stat, errmsg)
    class(solver_with_fields), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target, optional :: sizes
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: view
    integer(int64) :: number
    MAY_BE_ON_DEVICE_1(sizes)

    call to_optional_view(sizes, 'sizes', view, outcome)
    call count_elements(view, 'sizes', 'give a section of it', number, outcome)
    call to_state(self, state, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_set_field_sizes(state%handle, number, view))
    call outcome%finish(stat, errmsg)
  end subroutine set_field_sizes

  ! Takes a CSR matrix for the last field. `n` is its number of rows, for an `ia` that is longer or
  ! assumed-size. With no arrays, removes the one that is set.
  subroutine set_schur(self, ia, ja, a, stat, errmsg, n)
    class(solver_with_fields), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target, optional :: ia, ja, a
    class(*), intent(in), optional :: n
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: starts, columns, values
    integer(int64) :: rows
    MAY_BE_ON_DEVICE_3(ia, ja, a)

    call to_optional_view(ia, 'ia', starts, outcome)
    call to_optional_view(ja, 'ja', columns, outcome)
    call to_optional_view(a, 'a', values, outcome)
    if ((present(ia) .neqv. present(ja)) .or. (present(ia) .neqv. present(a))) &
      call outcome%fail(krill_error_length, 'give all of ia, ja and a, or none')
    if (present(n)) then
      call to_size(n, 'n', rows, outcome)
    else
      call count_elements(starts, 'ia', 'give n', rows, outcome)
      rows = max(rows - 1, 0_int64)
    end if
    call to_state(self, state, outcome)
    call share_refusal(self, outcome)
    if (outcome%ok()) &
      call outcome%take(c_solver_set_schur(state%handle, rows, starts, columns, values))
    call outcome%finish(stat, errmsg)
  end subroutine set_schur
end module krill_solver_fields
