! What configure runs to learn whether the compiler passes arrays as the module needs. It prints the
! first kind that goes wrong, and ends with a status that is not 0. Otherwise it prints "passed".
#include "krill_any_type.inc"
module probe_checks
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_intptr_t, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: real64
  use krill_bindings, only: c_array
  use krill_descriptors, only: is_temporary, read_descriptor
  implicit none

contains

  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what

    if (holds) return
    print '(a)', what
    stop 1
  end subroutine require

  type(c_array) function view_of(array) result(view)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    type(c_ptr) :: unusable

    call read_descriptor(array, view, unusable)
    call require(.not. c_associated(unusable), 'it loses the type of an array')
  end function view_of

  subroutine require_type(array, type)
    ANY_TYPE, dimension(..), intent(in), target :: array
    integer, intent(in) :: type
    type(c_array) :: view

    view = view_of(array)
    call require(view%type == type, 'it gives an array the wrong type')
  end subroutine require_type

  ! The first two dimensions of the array hold these numbers.
  subroutine require_values(array, values, what)
    ANY_TYPE, dimension(..), intent(in), target :: array
    integer, intent(in) :: values(:)
    character(len=*), intent(in) :: what
    type(c_array) :: view
    real(real64), pointer :: element
    integer(c_intptr_t) :: address
    integer :: i

    view = view_of(array)
    call require(product(view%extent(:view%rank)) == size(values), &
                 'it misstates the size of '//what)
    do i = 0, size(values) - 1
      address = transfer(view%data, address) + mod(i, int(view%extent(1)))*view%stride(1) + &
                i/view%extent(1)*view%stride(2)
      call c_f_pointer(transfer(address, view%data), element)
      call require(abs(element - values(i + 1)) < 0.5_real64, 'it misplaces the elements of '//what)
    end do
  end subroutine require_values

  subroutine require_any_rank(array)
    real(real64), intent(in) :: array(..)

    call require_type(array, 1)
  end subroutine require_any_rank

  subroutine require_unknown_size(array)
    real(real64), intent(in) :: array(*)
    type(c_array) :: view

    view = view_of(array)
    call require(view%extent(1) == -1, 'it does not mark an assumed-size array')
  end subroutine require_unknown_size

  ! Results that go to the array must reach `first`, unless the module can see that they would not.
  subroutine require_output(array, first, may_be_copy, what)
    ANY_TYPE, dimension(..), intent(inout), target :: array
    real(real64), intent(in), target :: first
    logical, intent(in) :: may_be_copy
    character(len=*), intent(in) :: what
    type(c_array) :: view

    view = view_of(array)
    if (is_temporary(array)) then
      call require(may_be_copy, 'it marks '//what//' as a temporary')
    else
      call require(c_associated(view%data, c_loc(first)), 'it passes a copy of '//what)
    end if
  end subroutine require_output

  function second_row(table) result(row)
    real(real64), intent(in), target :: table(:, :)
    real(real64), pointer :: row(:)

    row => table(2, :)
  end function second_row
end module probe_checks

program probe
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use probe_checks
  implicit none
  type :: cell
    real(real64) :: volume, v
  end type cell
  type(cell) :: cells(2) = [cell(1, 2), cell(3, 4)]
  real(real64), target :: table(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  real(real64), allocatable :: packed(:)

  call require_type([1.0_real32], 0)
  call require_type(1.0_real64, 1)
  call require_type([(1.0_real32, 0.0_real32)], 2)
  call require_type([(1.0_real64, 0.0_real64)], 3)
  call require_type([1_int32], 4)
  call require_type([1_int64], 5)
  call require_values(table, [1, 2, 3, 4, 5, 6], 'a whole array')
  call require_values(table(2:1:-1, ::2), [2, 1, 6, 5], 'a section')
  call require_values(cells%v, [2, 4], 'a component')
  call require_unknown_size(table)
  call require_any_rank(table)
  packed = pack(table, table > 2)
  call require_values(packed, [3, 4, 5, 6], 'an array that an assignment allocated')
  call require_values(packed(::2), [3, 5], 'a section of an array that an assignment allocated')
  call require_output(table, table(1, 1), .false., 'a whole array')
  call require_output(table(2, :), table(2, 1), .false., 'a section')
  call require_output(second_row(table), table(2, 1), .true., 'a pointer that a function returns')
  print '(a)', 'passed'
end program probe
