! Set-up and updates from the coefficient arrays of a 5-point or 7-point stencil. West and east are
! the neighbours along the first dimension, south and north the second, bottom and top the third.
#include "krill_any_type.inc"
module krill_solver_stencils
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use krill_arguments, only: count_elements, is_set, to_optional_view, to_view
  use krill_bindings, only: c_array
  use krill_constants, only: krill_error_length, krill_error_option, krill_error_size, &
                             krill_error_type
  use krill_outcomes, only: call_outcome
  use krill_shapes, only: require_shape
  use krill_solver_bindings, only: c_solver_setup_box, neighbours_on_right_flag
  use krill_solver_handles, only: begin_setup, end_setup, require_setup_shape, setup_call
  use krill_solver_parts, only: solver_with_parts
  use krill_solver_storage, only: update_parts
  implicit none
  private

  type, public, abstract, extends(solver_with_parts) :: solver_with_stencils
  contains
    procedure :: setup_stencil, update_stencil
  end type solver_with_stencils

  character(len=*), parameter :: names(7) = [character(len=6) :: 'centre', 'west', 'east', &
                                             'south', 'north', 'bottom', 'top']

contains

  ! The box has the shape of centre. periodic holds the letters of the directions that wrap around.
  ! Across ranks it is this rank's part, and corner has the indices of its first cell in the whole.
  subroutine setup_stencil(self, centre, west, east, south, north, bottom, top, options, stat, &
                           errmsg, periodic, neighbours_on_right, corner)
    class(solver_with_stencils), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: centre, west, east, south, north
    ANY_TYPE, dimension(..), intent(in), target, optional :: bottom, top
    character(len=*), intent(in), optional :: options
    character(len=*), intent(in), optional :: periodic
    class(*), intent(in), optional :: neighbours_on_right, corner(:)
    include 'krill_call.inc'
    type(setup_call) :: begun
    type(c_array) :: parts(7)
    integer(int64) :: box(3)
    integer(c_int64_t), target :: first(3)
    type(c_ptr) :: first_given
    integer(c_int32_t) :: points, flags
    MAY_BE_ON_DEVICE_5(centre, west, east, south, north)
    MAY_BE_ON_DEVICE_2(bottom, top)

    call to_parts(centre, west, east, south, north, bottom, top, parts, points, outcome)
    call measure_box(parts(1), box, outcome)
    flags = 0
    if (present(periodic)) call add_directions(periodic, flags, outcome)
    if (is_set(neighbours_on_right, 'neighbours_on_right', outcome)) &
      flags = ior(flags, neighbours_on_right_flag)
    first_given = c_null_ptr
    if (present(corner)) then
      call to_corner(corner, parts(1)%rank, first, outcome)
      first_given = c_loc(first)
    end if
    call begin_setup(self, parts(1), options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_box(begun%state%handle, first_given, box(1), box(2), box(3), flags, points, &
                         parts, begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_stencil

  subroutine update_stencil(self, centre, west, east, south, north, bottom, top, options, stat, &
                            errmsg)
    class(solver_with_stencils) :: self ! no intent, as in the other updates
    ANY_TYPE, dimension(..), intent(in), target :: centre, west, east, south, north
    ANY_TYPE, dimension(..), intent(in), target, optional :: bottom, top
    character(len=*), intent(in), optional :: options
    include 'krill_call.inc'
    type(c_array) :: parts(7)
    integer(c_int32_t) :: points
    MAY_BE_ON_DEVICE_5(centre, west, east, south, north)
    MAY_BE_ON_DEVICE_2(bottom, top)

    call to_parts(centre, west, east, south, north, bottom, top, parts, points, outcome)
    call require_setup_shape(self, parts(1), 'centre', outcome)
    call update_parts(self, parts(:points), options, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine update_stencil

  subroutine to_parts(centre, west, east, south, north, bottom, top, parts, points, outcome)
    ANY_TYPE, dimension(..), intent(in), target :: centre, west, east, south, north
    ANY_TYPE, dimension(..), intent(in), target, optional :: bottom, top
    type(c_array), intent(out) :: parts(7)
    integer(c_int32_t), intent(out) :: points
    type(call_outcome), intent(inout) :: outcome
    integer :: point

    call to_view(centre, 'centre', parts(1), outcome)
    call to_view(west, 'west', parts(2), outcome)
    call to_view(east, 'east', parts(3), outcome)
    call to_view(south, 'south', parts(4), outcome)
    call to_view(north, 'north', parts(5), outcome)
    call to_optional_view(bottom, 'bottom', parts(6), outcome)
    call to_optional_view(top, 'top', parts(7), outcome)
    if (present(bottom) .neqv. present(top)) &
      call outcome%fail(krill_error_size, 'a stencil has both bottom and top, or neither')
    points = merge(7, 5, present(top))
    do point = 2, points
      call require_shape(parts(point), trim(names(point)), parts(1), 'centre', outcome)
    end do
  end subroutine to_parts

  subroutine measure_box(centre, box, outcome)
    type(c_array), intent(in) :: centre
    integer(int64), intent(out) :: box(3)
    type(call_outcome), intent(inout) :: outcome
    integer(int64) :: cells

    box = 1
    if (centre%rank /= 2 .and. centre%rank /= 3) &
      call outcome%fail(krill_error_length, 'centre must have rank 2 or 3, to give the box a shape')
    call count_elements(centre, 'centre', 'pass a section of it', cells, outcome)
    if (outcome%ok()) box(:centre%rank) = centre%extent(:centre%rank)
  end subroutine measure_box

  subroutine to_corner(corner, rank, first, outcome)
    class(*), intent(in) :: corner(:)
    integer(c_int32_t), intent(in) :: rank
    integer(c_int64_t), intent(out) :: first(3)
    type(call_outcome), intent(inout) :: outcome

    first = 0
    if (size(corner) /= rank) &
      call outcome%fail(krill_error_length, 'corner must have an index for each dimension of centre')
    if (.not. outcome%ok()) return
    select type (corner)
    type is (integer(int32))
      first(:rank) = corner
    type is (integer(int64))
      first(:rank) = corner
    class default
      call outcome%fail(krill_error_type, 'corner must be of 32-bit or 64-bit integers')
    end select
  end subroutine to_corner

  ! The flags of x, y and z are bits 0, 1 and 2.
  pure subroutine add_directions(letters, flags, outcome)
    character(len=*), intent(in) :: letters
    integer(c_int32_t), intent(inout) :: flags
    type(call_outcome), intent(inout) :: outcome

    if (verify(letters, 'xyzXYZ, ') /= 0) &
      call outcome%fail(krill_error_option, "periodic is '"//trim(letters)// &
                        "'; its letters must be x, y or z")
    if (scan(letters, 'xX') /= 0) flags = ibset(flags, 0)
    if (scan(letters, 'yY') /= 0) flags = ibset(flags, 1)
    if (scan(letters, 'zZ') /= 0) flags = ibset(flags, 2)
  end subroutine add_directions
end module krill_solver_stencils
