! Turns the caller's arrays and sizes into what C takes. A message calls the argument `name`.
!
! The elements of an array are never read here, for they may be on a device. Every dummy array on
! the way is of assumed rank, a target and not contiguous, so that none is copied either.
#include "krill_any_type.inc"
module krill_arguments
  use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_int32_t, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64
  use krill_bindings, only: c_array, column_major, max_rank, message_size, no_type, row_major, &
                            unknown_extent
  use krill_constants, only: krill_error_length, krill_error_option, krill_error_size, &
                             krill_error_too_large, krill_error_type
  use krill_descriptors, only: copies_back, is_temporary, misplaces_assumed_size, read_descriptor
  use krill_outcomes, only: call_outcome
  use krill_text, only: decimal, text_at
  implicit none
  private
  public :: to_view, to_optional_view, to_output_view, to_result_view, to_lasting_view
  public :: require_writable, to_size, to_small, to_order, is_set
  public :: count_elements, size_or_count, to_vector, check_count, set_count, no_array

  type(c_array), parameter :: no_array = c_array(c_null_ptr, no_type, rank=1, extent=0, stride=0)

contains

  subroutine to_view(array, name, view, outcome)
    ANY_TYPE, dimension(..), intent(in), target :: array
    character(len=*), intent(in) :: name
    type(c_array), intent(out) :: view
    type(call_outcome), intent(inout) :: outcome
    character(len=message_size) :: what
    type(c_ptr) :: unusable

    call read_descriptor(array, view, unusable)
    if (c_associated(unusable)) then
      what = text_at(unusable)
      if (view%type == no_type) what = trim(what)//'; values must be real or complex of kind'// &
                                       ' real32 or real64, and indices int32 or int64'
      call outcome%fail(krill_error_type, name//' is '//trim(what))
    else if (view%rank > max_rank) then
      call outcome%fail(krill_error_length, name//' has rank '// &
                        trim(decimal(int(view%rank, int64)))//' and too many gaps to fold into'// &
                        ' rank '//trim(decimal(int(max_rank, int64))))
    else if (any(view%extent(:view%rank) == unknown_extent)) then
      if (misplaces_assumed_size()) &
        call outcome%fail(krill_error_size, name//' is an assumed-size array, which this'// &
                          ' compiler may pass at the wrong address; pass a section such as a(1:n)')
    end if
  end subroutine to_view

  subroutine to_optional_view(array, name, view, outcome)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    character(len=*), intent(in) :: name
    type(c_array), intent(out) :: view
    type(call_outcome), intent(inout) :: outcome

    view = no_array
    if (present(array)) call to_view(array, name, view, outcome)
  end subroutine to_optional_view

  subroutine require_writable(array, name, outcome)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    character(len=*), intent(in) :: name
    type(call_outcome), intent(inout) :: outcome

    if (copies_back) return
    if (is_temporary(array)) &
      call outcome%fail(krill_error_type, name//' is a temporary copy; pass a variable, and if'// &
                        ' a function returns a pointer, assign that to a pointer first')
  end subroutine require_writable

  subroutine to_output_view(array, name, view, outcome)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    character(len=*), intent(in) :: name
    type(c_array), intent(out) :: view
    type(call_outcome), intent(inout) :: outcome

    call to_optional_view(array, name, view, outcome)
    call require_writable(array, name, outcome)
  end subroutine to_output_view

  ! The view of an output, or if that is absent, of the input that the result replaces.
  subroutine to_result_view(output, name, input, input_name, view, outcome)
    ANY_TYPE, dimension(..), intent(in), target, optional :: output
    ANY_TYPE, dimension(..), intent(in), target :: input
    character(len=*), intent(in) :: name, input_name
    type(c_array), intent(out) :: view
    type(call_outcome), intent(inout) :: outcome

    if (present(output)) then
      call to_output_view(output, name, view, outcome)
    else
      call to_output_view(input, input_name, view, outcome)
    end if
  end subroutine to_result_view

  ! For a view that is used after the call has returned.
  subroutine to_lasting_view(array, name, view, outcome)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    character(len=*), intent(in) :: name
    type(c_array), intent(out) :: view
    type(call_outcome), intent(inout) :: outcome

    call to_optional_view(array, name, view, outcome)
    if (is_temporary(array)) &
      call outcome%fail(krill_error_type, name//' may be a temporary copy; pass a section of a'// &
                        ' variable, such as a(:), or use krill_strided for a component')
  end subroutine to_lasting_view

  subroutine to_size(number, name, value, outcome)
    class(*), intent(in) :: number
    character(len=*), intent(in) :: name
    integer(int64), intent(out) :: value
    type(call_outcome), intent(inout) :: outcome

    select type (number)
    type is (integer(int8))
      value = number
    type is (integer(int16))
      value = number
    type is (integer(int32))
      value = number
    type is (integer(int64))
      value = number
    class default
      value = 0
      call outcome%fail(krill_error_type, name//' must be an integer of at most 64 bits')
    end select
  end subroutine to_size

  subroutine to_small(number, name, value, outcome)
    class(*), intent(in) :: number
    character(len=*), intent(in) :: name
    integer(c_int32_t), intent(out) :: value
    type(call_outcome), intent(inout) :: outcome
    integer(int64) :: wide

    call to_size(number, name, wide, outcome)
    value = int(max(min(wide, int(huge(value), int64)), -int(huge(value), int64)), c_int32_t)
  end subroutine to_small

  ! The krill_order for 'column', which is the default, or 'row'.
  pure subroutine to_order(order, layout, outcome)
    character(len=*), intent(in), optional :: order
    integer(c_int32_t), intent(out) :: layout
    type(call_outcome), intent(inout) :: outcome

    layout = column_major
    if (.not. present(order)) return
    if (order == 'row') layout = row_major
    if (order == 'row' .or. order == 'column') return
    call outcome%fail(krill_error_option, "unknown order '"//trim(order)// &
                      "'; the choices are column, row")
  end subroutine to_order

  ! Whether an optional logical, of any kind, is present and true.
  logical function is_set(flag, name, outcome)
    class(*), intent(in), optional :: flag
    character(len=*), intent(in) :: name
    type(call_outcome), intent(inout) :: outcome

    is_set = .false.
    if (.not. present(flag)) return
    select type (flag)
    type is (logical(c_bool))
      is_set = flag
    type is (logical(int32))
      is_set = flag
    type is (logical(int64))
      is_set = logical(flag, kind(is_set))
    class default
      call outcome%fail(krill_error_type, name//' must be a logical')
    end select
  end function is_set

  ! The size of an array, for a call whose size argument is absent. An assumed-size array has none,
  ! and `remedy` says what to do then.
  subroutine count_elements(view, name, remedy, count, outcome)
    type(c_array), intent(in) :: view
    character(len=*), intent(in) :: name, remedy
    integer(int64), intent(out) :: count
    type(call_outcome), intent(inout) :: outcome

    count = 0
    if (.not. outcome%ok()) return
    if (any(view%extent(:view%rank) == unknown_extent)) then
      call outcome%fail(krill_error_size, name//' is an assumed-size array, so '//remedy)
    else
      count = product(view%extent(:view%rank))
    end if
  end subroutine count_elements

  ! The size argument `number` of the call `caller`, or if it is absent, the size of an array.
  subroutine size_or_count(number, name, array, array_name, caller, value, outcome)
    class(*), intent(in), optional :: number
    character(len=*), intent(in) :: name, array_name, caller
    type(c_array), intent(in) :: array
    integer(int64), intent(out) :: value
    type(call_outcome), intent(inout) :: outcome

    if (present(number)) then
      call to_size(number, name, value, outcome)
    else
      call count_elements(array, array_name, caller//' needs '//name, value, outcome)
    end if
  end subroutine size_or_count

  ! The view of an array, and the size called `size_name`, which is the array's unless it is given.
  subroutine to_vector(array, name, given, size_name, view, count, outcome)
    ANY_TYPE, dimension(..), intent(in), target :: array
    character(len=*), intent(in) :: name, size_name
    class(*), intent(in), optional :: given
    type(c_array), intent(out) :: view
    integer(int64), intent(out) :: count
    type(call_outcome), intent(inout) :: outcome

    call to_view(array, name, view, outcome)
    call size_or_count(given, size_name, view, name, 'the call', count, outcome)
  end subroutine to_vector

  ! Refuses a variable that cannot take a count, before the call writes anything else.
  subroutine check_count(variable, name, outcome)
    class(*), intent(in) :: variable
    character(len=*), intent(in) :: name
    type(call_outcome), intent(inout) :: outcome

    select type (variable)
    type is (integer(int32))
    type is (integer(int64))
    class default
      call outcome%fail(krill_error_type, name//' must be an integer of kind int32 or int64')
    end select
  end subroutine check_count

  ! Gives a count to the caller's integer, unless the call has failed or it does not fit.
  subroutine set_count(variable, name, count, outcome)
    class(*), intent(inout) :: variable
    character(len=*), intent(in) :: name
    integer(int64), intent(in) :: count
    type(call_outcome), intent(inout) :: outcome

    call check_count(variable, name, outcome)
    if (.not. outcome%ok()) return
    select type (variable)
    type is (integer(int32))
      if (count > huge(variable)) &
        call outcome%fail(krill_error_too_large, name//' is int32, and '// &
                          trim(decimal(count))//' is too large for that')
      if (outcome%ok()) variable = int(count, int32)
    type is (integer(int64))
      variable = count
    end select
  end subroutine set_count
end module krill_arguments
