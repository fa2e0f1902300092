! Local numbering across the ranks of a communicator, as krill/numbering.h describes it. `count` is
! the number of neighbours, by default size(ranks).
#include "krill_any_type.inc"
module krill_solver_numbering
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: to_optional_view, to_vector, to_view
  use krill_bindings, only: c_array
  use krill_outcomes, only: call_outcome
  use krill_solver_exchange, only: solver_with_exchange
  use krill_solver_handles, only: solver_state, to_state
  implicit none
  private

  type, public, abstract, extends(solver_with_exchange) :: solver_with_numbering
  contains
    procedure :: set_neighbours, set_shared_rows, set_global_numbers
  end type solver_with_numbering

  interface
    integer(c_int) function c_solver_set_neighbours(solver, count, ranks, send_start, send_rows, &
                                                    receive_start, ghosts) &
      bind(c, name='krill_solver_set_neighbours')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_array), value :: ranks, send_start, send_rows, receive_start, ghosts
    end function c_solver_set_neighbours

    integer(c_int) function c_solver_set_shared_rows(solver, count, ranks, start, rows) &
      bind(c, name='krill_solver_set_shared_rows')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_array), value :: ranks, start, rows
    end function c_solver_set_shared_rows

    integer(c_int) function c_solver_set_global_numbers(solver, rows, numbers) &
      bind(c, name='krill_solver_set_global_numbers')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: rows
      type(c_array), value :: numbers
    end function c_solver_set_global_numbers
  end interface

contains

  ! With no `ghosts`, they follow each other in the order of the neighbours.
  subroutine set_neighbours(self, ranks, send_start, send_rows, receive_start, ghosts, stat, &
                            errmsg, count)
    class(solver_with_numbering), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: ranks, send_start, send_rows, receive_start
    ANY_TYPE, dimension(..), intent(in), target, optional :: ghosts
    class(*), intent(in), optional :: count
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: views(5)
    integer(int64) :: neighbours
    MAY_BE_ON_DEVICE_5(ranks, send_start, send_rows, receive_start, ghosts)

    call to_vector(ranks, 'ranks', count, 'count', views(1), neighbours, outcome)
    call to_view(send_start, 'send_start', views(2), outcome)
    call to_view(send_rows, 'send_rows', views(3), outcome)
    call to_view(receive_start, 'receive_start', views(4), outcome)
    call to_optional_view(ghosts, 'ghosts', views(5), outcome)
    call to_state(self, state, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_set_neighbours(state%handle, neighbours, views(1), views(2), views(3), views(4), &
                              views(5)))
    call outcome%finish(stat, errmsg)
  end subroutine set_neighbours

  subroutine set_shared_rows(self, ranks, start, rows, stat, errmsg, count)
    class(solver_with_numbering), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: ranks, start, rows
    class(*), intent(in), optional :: count
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: views(3)
    integer(int64) :: neighbours
    MAY_BE_ON_DEVICE_3(ranks, start, rows)

    call to_vector(ranks, 'ranks', count, 'count', views(1), neighbours, outcome)
    call to_view(start, 'start', views(2), outcome)
    call to_view(rows, 'rows', views(3), outcome)
    call to_state(self, state, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_set_shared_rows(state%handle, neighbours, views(1), views(2), views(3)))
    call outcome%finish(stat, errmsg)
  end subroutine set_shared_rows

  ! `n` is the number of rows, by default size(numbers).
  subroutine set_global_numbers(self, numbers, stat, errmsg, n)
    class(solver_with_numbering), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: numbers
    class(*), intent(in), optional :: n
    include 'krill_call.inc'
    type(solver_state), pointer :: state
    type(c_array) :: view
    integer(int64) :: rows
    MAY_BE_ON_DEVICE_1(numbers)

    call to_vector(numbers, 'numbers', n, 'n', view, rows, outcome)
    call to_state(self, state, outcome)
    if (outcome%ok()) call outcome%take(c_solver_set_global_numbers(state%handle, rows, view))
    call outcome%finish(stat, errmsg)
  end subroutine set_global_numbers
end module krill_solver_numbering
