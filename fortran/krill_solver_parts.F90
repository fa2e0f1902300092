! Set-up and updates from a diagonal and the parts above and below it, on faces or in block rows.
#include "krill_any_type.inc"
module krill_solver_parts
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: size_or_count, to_optional_view, to_order, to_size, to_small, to_view
  use krill_bindings, only: c_array
  use krill_constants, only: krill_error_size
  use krill_outcomes, only: call_outcome
  use krill_shapes, only: count_rows
  use krill_solver_bindings, only: c_block_rows, c_outer_faces, c_solver_setup_ldu, &
                                   c_solver_setup_split_bsr
  use krill_solver_handles, only: begin_setup, end_setup, require_setup_shape, setup_call
  use krill_solver_storage, only: solver_with_storage, update_parts
  implicit none
  private

  type, public, abstract, extends(solver_with_storage) :: solver_with_parts
  contains
    procedure :: setup_faces, update_faces, setup_split_bsr, update_split_bsr
  end type solver_with_parts

contains

  ! Face f puts upper(f) in row owner(f) and column neighbour(f), and lower(f), by default the
  ! conjugate of upper(f), in the transposed place. cells is by default that of diagonal, and faces
  ! size(neighbour), since owner often goes on with the boundary faces. With `block`, each value is a
  ! square block in `order`. Outer face f, of outer_faces that are by default size(outer_cell), puts
  ! outer(f) in row outer_cell(f) and column outer_remote(f), which is another rank's cell.
  subroutine setup_faces(self, owner, neighbour, diagonal, upper, lower, options, stat, errmsg, &
                         cells, faces, block, order, outer_cell, outer_remote, outer, outer_faces)
    class(solver_with_parts), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: owner, neighbour, diagonal, upper
    ANY_TYPE, dimension(..), intent(in), target, optional :: lower, outer_cell, outer_remote, outer
    character(len=*), intent(in), optional :: options, order
    class(*), intent(in), optional :: cells, faces, block, outer_faces
    include 'krill_call.inc'
    type(setup_call) :: begun
    type(c_array) :: owner_view, neighbour_view, parts(3)
    type(c_outer_faces), target :: others
    type(c_ptr) :: others_given
    integer(int64) :: cell_count, face_count
    integer(c_int32_t) :: side, layout
    MAY_BE_ON_DEVICE_5(owner, neighbour, diagonal, upper, lower)
    MAY_BE_ON_DEVICE_3(outer_cell, outer_remote, outer)

    call to_view(owner, 'owner', owner_view, outcome)
    call to_view(neighbour, 'neighbour', neighbour_view, outcome)
    call to_parts(diagonal, upper, lower, parts, outcome)
    side = 1
    if (present(block)) call to_small(block, 'block', side, outcome)
    call to_order(order, layout, outcome)
    call size_or_count(cells, 'cells', parts(1), 'diagonal', 'setup_faces', cell_count, outcome)
    if (.not. present(cells)) cell_count = cell_count/max(int(side, int64), 1_int64)**2
    call size_or_count(faces, 'faces', neighbour_view, 'neighbour', 'setup_faces', face_count, &
                       outcome)
    call require_all_or_none([present(outer_cell), present(outer_remote), present(outer)], &
                             'outer_cell, outer_remote and outer', outcome)
    others_given = c_null_ptr
    if (present(outer)) then
      call to_optional_view(outer_cell, 'outer_cell', others%cell, outcome)
      call to_optional_view(outer_remote, 'outer_remote', others%remote, outcome)
      call to_optional_view(outer, 'outer', others%values, outcome)
      call size_or_count(outer_faces, 'outer_faces', others%cell, 'outer_cell', 'setup_faces', &
                         others%count, outcome)
      others_given = c_loc(others)
    end if
    call begin_setup(self, parts(1), options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_ldu(begun%state%handle, cell_count, face_count, side, layout, owner_view, &
                         neighbour_view, parts(1), parts(2), parts(3), others_given, begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_faces

  ! lower and outer are present if they were in setup_faces.
  subroutine update_faces(self, diagonal, upper, lower, options, stat, errmsg, outer)
    class(solver_with_parts) :: self ! no intent, as in the other updates
    ANY_TYPE, dimension(..), intent(in), target :: diagonal, upper
    ANY_TYPE, dimension(..), intent(in), target, optional :: lower, outer
    character(len=*), intent(in), optional :: options
    include 'krill_call.inc'
    type(c_array) :: parts(4)
    integer :: inner
    MAY_BE_ON_DEVICE_4(diagonal, upper, lower, outer)

    call to_parts(diagonal, upper, lower, parts(:3), outcome)
    inner = merge(3, 2, present(lower))
    call to_optional_view(outer, 'outer', parts(inner + 1), outcome)
    call require_setup_shape(self, parts(1), 'diagonal', outcome)
    call update_parts(self, parts(:inner + merge(1, 0, present(outer))), options, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine update_faces

  ! A block for each of block_rows on the diagonal, by default size(upper_ia) - 1, and two parts as
  ! setup_bsr takes them. Their starts may count from 0. The lower is by default the conjugate
  ! transpose of the upper.
  subroutine setup_split_bsr(self, block, diagonal, upper_ia, upper_ja, upper, lower_ia, lower_ja, &
                             lower, options, stat, errmsg, block_rows, order)
    class(solver_with_parts), intent(inout) :: self
    class(*), intent(in) :: block
    ANY_TYPE, dimension(..), intent(in), target :: diagonal, upper_ia, upper_ja, upper
    ANY_TYPE, dimension(..), intent(in), target, optional :: lower_ia, lower_ja, lower
    character(len=*), intent(in), optional :: options, order
    class(*), intent(in), optional :: block_rows
    include 'krill_call.inc'
    type(setup_call) :: begun
    type(c_array) :: parts(3)
    type(c_block_rows), target :: above, below
    type(c_ptr) :: below_given
    integer(int64) :: rows
    integer(c_int32_t) :: side, layout
    MAY_BE_ON_DEVICE_4(diagonal, upper_ia, upper_ja, upper)
    MAY_BE_ON_DEVICE_3(lower_ia, lower_ja, lower)

    call to_parts(diagonal, upper, lower, parts, outcome)
    call to_view(upper_ia, 'upper_ia', above%row_start, outcome)
    call to_view(upper_ja, 'upper_ja', above%columns, outcome)
    call to_optional_view(lower_ia, 'lower_ia', below%row_start, outcome)
    call to_optional_view(lower_ja, 'lower_ja', below%columns, outcome)
    call require_all_or_none([present(lower_ia), present(lower_ja), present(lower)], &
                             'lower_ia, lower_ja and lower', outcome)
    above%values = parts(2)
    below%values = parts(3)
    below_given = c_null_ptr
    if (present(lower)) below_given = c_loc(below)
    call to_small(block, 'block', side, outcome)
    call to_order(order, layout, outcome)
    if (present(block_rows)) then
      call to_size(block_rows, 'block_rows', rows, outcome)
    else
      call count_rows(above%row_start, 'setup_split_bsr needs block_rows', rows, outcome)
    end if
    call begin_setup(self, parts(1), options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_split_bsr(begun%state%handle, rows, side, layout, parts(1), above, &
                               below_given, begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_split_bsr

  ! lower is present if it was in setup_split_bsr.
  subroutine update_split_bsr(self, diagonal, upper, lower, options, stat, errmsg)
    class(solver_with_parts) :: self ! no intent, as in the other updates
    ANY_TYPE, dimension(..), intent(in), target :: diagonal, upper
    ANY_TYPE, dimension(..), intent(in), target, optional :: lower
    character(len=*), intent(in), optional :: options
    include 'krill_call.inc'
    type(c_array) :: parts(3)
    MAY_BE_ON_DEVICE_3(diagonal, upper, lower)

    call to_parts(diagonal, upper, lower, parts, outcome)
    call require_setup_shape(self, parts(1), 'diagonal', outcome)
    call update_parts(self, parts(:merge(3, 2, present(lower))), options, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine update_split_bsr

  subroutine to_parts(diagonal, upper, lower, parts, outcome)
    ANY_TYPE, dimension(..), intent(in), target :: diagonal, upper
    ANY_TYPE, dimension(..), intent(in), target, optional :: lower
    type(c_array), intent(out) :: parts(3)
    type(call_outcome), intent(inout) :: outcome

    call to_view(diagonal, 'diagonal', parts(1), outcome)
    call to_view(upper, 'upper', parts(2), outcome)
    call to_optional_view(lower, 'lower', parts(3), outcome)
  end subroutine to_parts

  pure subroutine require_all_or_none(are_present, names, outcome)
    logical, intent(in) :: are_present(3)
    character(len=*), intent(in) :: names
    type(call_outcome), intent(inout) :: outcome

    if (any(are_present) .and. .not. all(are_present)) &
      call outcome%fail(krill_error_size, 'give all of '//names//', or none')
  end subroutine require_all_or_none
end module krill_solver_parts
