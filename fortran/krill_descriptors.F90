! Asks the compiler where an array is and what it holds. gfortran and ifx put wrong things into the
! standard descriptor, so C reads their own, which a procedure gets if it is not bind(c).
#include "krill_any_type.inc"
module krill_descriptors
  use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_int32_t, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_bindings, only: c_array, unknown_extent
  implicit none
  private
  public :: read_descriptor, is_temporary, misplaces_assumed_size

  interface
#if defined(__GFORTRAN__)
    type(c_ptr) function krill_fortran_native_view(array, span_is_defined, assumed_size, view)
      import
      type(*), dimension(..), intent(in), target :: array
      logical(c_bool), intent(in) :: span_is_defined, assumed_size
      type(c_array), intent(out) :: view
    end function krill_fortran_native_view
#elif defined(INTEL_FORTRAN)
    subroutine krill_fortran_native_view(array, view, unusable)
      import
      class(*), dimension(..), intent(in), target :: array
      type(c_array), intent(out) :: view
      type(c_ptr), intent(out) :: unusable
    end subroutine krill_fortran_native_view
#else
    type(c_ptr) function c_view(array, assumed_size, view) bind(c, name='krill_fortran_view')
      import
      type(*), dimension(..), intent(in), target :: array
      logical(c_bool), value :: assumed_size
      type(c_array), intent(out) :: view
    end function c_view
#endif

#if defined(__GFORTRAN__) || defined(INTEL_FORTRAN)
    subroutine krill_fortran_is_temporary(array, answer)
      import
      ANY_TYPE, dimension(..), intent(in), target :: array
      logical(c_bool), intent(out) :: answer
    end subroutine krill_fortran_is_temporary
#endif
  end interface

  ! Whether what a call writes to a temporary reaches the variable that it stands for.
#if defined(INTEL_FORTRAN)
  logical, parameter, public :: copies_back = .false.
#else
  logical, parameter, public :: copies_back = .true.
#endif

contains

  ! `unusable` is null, or C text that says what the array is.
  subroutine read_descriptor(array, view, unusable)
    ANY_TYPE, dimension(..), intent(in), target :: array
    type(c_array), intent(out) :: view
    type(c_ptr), intent(out) :: unusable
#if defined(INTEL_FORTRAN)

    call krill_fortran_native_view(array, view, unusable)
#else
    logical(c_bool) :: assumed_size

    ! gfortran's descriptor marks a(*) but not a(0:*); ubound is right for both. There is no call of
    ! rank, which flang 19 takes to be 1.
    assumed_size = any(ubound(array, kind=int64) == unknown_extent)
#if defined(__GFORTRAN__)
    unusable = krill_fortran_native_view(array, logical(__GNUC__ == 12, c_bool), assumed_size, view)
#else
    unusable = c_view(array, assumed_size, view)
#endif
#endif
  end subroutine read_descriptor

  ! Whether the array is known to end with the call. gfortran passes such a copy for cells%v, and
  ! ifx for the pointer that a function returns.
  logical function is_temporary(array)
    ANY_TYPE, dimension(..), intent(in), target, optional :: array
    logical(c_bool) :: answer

    answer = .false.
    if (present(array)) then
#if defined(__GFORTRAN__) || defined(INTEL_FORTRAN)
      call krill_fortran_is_temporary(array, answer)
#endif
    end if
    is_temporary = answer
  end function is_temporary

  ! Whether this compiler passes a(0:*) as if it were a(1:*), as ifx does. Nothing in the descriptor
  ! then tells it from a(*). gfortran is right, but some versions warn of the trial.
#if defined(__GFORTRAN__)
  logical function misplaces_assumed_size()
    misplaces_assumed_size = .false.
  end function misplaces_assumed_size
#else
  logical function misplaces_assumed_size()
    integer(c_int32_t), target :: pair(2)

    pair = 0
    misplaces_assumed_size = is_misplaced(pair)
  end function misplaces_assumed_size

  logical function is_misplaced(array)
    integer(c_int32_t), intent(in), target :: array(0:*)
    type(c_array) :: view
    type(c_ptr) :: unusable

    call read_descriptor(array, view, unusable)
    is_misplaced = .not. c_associated(view%data, c_loc(array(0)))
  end function is_misplaced
#endif
end module krill_descriptors
