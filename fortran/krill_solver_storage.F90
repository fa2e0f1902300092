! Set-up and updates from the forms in which programs list their matrices' entries.
!
! In an update the solver has no intent, so that one that is intent(in) may be updated.
#include "krill_any_type.inc"
module krill_solver_storage
  use, intrinsic :: iso_c_binding, only: c_char, c_int32_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: size_or_count, to_order, to_size, to_small, to_view
  use krill_bindings, only: c_array, c_solver_setup, c_solver_setup_coo, c_solver_update
  use krill_outcomes, only: call_outcome
  use krill_shapes
  use krill_solver_bindings
  use krill_solver_handles, only: begin_setup, end_setup, end_update, require_setup_shape, &
                                  setup_call, share_refusal, to_ready_handle
  use krill_solver_operators, only: solver_with_operators
  use krill_text, only: to_c
  implicit none
  private
  public :: update_parts

  type, public, abstract, extends(solver_with_operators) :: solver_with_storage
  contains
    procedure :: setup, setup_coo, setup_bsr, setup_padded, update
  end type solver_with_storage

contains

  ! Takes a CSR matrix of n rows, by default size(ia) - 1. Replaces any earlier matrix and options.
  subroutine setup(self, ia, ja, a, options, stat, errmsg, n, ncols)
    class(solver_with_storage), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: ia, ja, a
    character(len=*), intent(in), optional :: options
    class(*), intent(in), optional :: n, ncols
    include 'krill_call.inc'
    type(c_array) :: ia_view, ja_view, a_view
    type(setup_call) :: begun
    integer(int64) :: rows, cols
    MAY_BE_ON_DEVICE_3(ia, ja, a)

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
    call begin_setup(self, a_view, options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup(begun%state%handle, rows, cols, ia_view, ja_view, a_view, begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup

  ! The same for nnz coordinate entries, by default all of them. Duplicates are summed.
  subroutine setup_coo(self, n, rows, cols, values, options, stat, errmsg, nnz)
    class(solver_with_storage), intent(inout) :: self
    class(*), intent(in) :: n
    ANY_TYPE, dimension(..), intent(in), target :: rows, cols, values
    character(len=*), intent(in), optional :: options
    class(*), intent(in), optional :: nnz
    include 'krill_call.inc'
    type(c_array) :: rows_view, cols_view, values_view
    type(setup_call) :: begun
    integer(int64) :: order, entries
    MAY_BE_ON_DEVICE_3(rows, cols, values)

    call to_size(n, 'n', order, outcome)
    call to_view(rows, 'rows', rows_view, outcome)
    call to_view(cols, 'cols', cols_view, outcome)
    call to_view(values, 'values', values_view, outcome)
    if (present(nnz)) then
      call to_size(nnz, 'nnz', entries, outcome)
    else
      call count_entries(rows_view, cols_view, values_view, entries, outcome)
    end if
    call begin_setup(self, values_view, options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_coo(begun%state%handle, order, entries, rows_view, cols_view, values_view, &
                         begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_coo

  ! CSR over square blocks, with block_rows by default size(ia) - 1. order is 'column', as in
  ! a(block, block, nnz), or 'row'.
  subroutine setup_bsr(self, ia, ja, a, block, options, stat, errmsg, block_rows, order)
    class(solver_with_storage), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: ia, ja, a
    class(*), intent(in) :: block
    character(len=*), intent(in), optional :: options
    class(*), intent(in), optional :: block_rows
    character(len=*), intent(in), optional :: order
    include 'krill_call.inc'
    type(setup_call) :: begun
    type(c_array) :: ia_view, ja_view, a_view
    integer(int64) :: rows
    integer(c_int32_t) :: side, layout
    MAY_BE_ON_DEVICE_3(ia, ja, a)

    call to_view(ia, 'ia', ia_view, outcome)
    call to_view(ja, 'ja', ja_view, outcome)
    call to_view(a, 'a', a_view, outcome)
    call to_small(block, 'block', side, outcome)
    if (present(block_rows)) then
      call to_size(block_rows, 'block_rows', rows, outcome)
    else
      call count_rows(ia_view, 'setup_bsr needs block_rows', rows, outcome)
    end if
    call to_order(order, layout, outcome)
    call begin_setup(self, a_view, options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_bsr(begun%state%handle, rows, side, layout, ia_view, ja_view, a_view, &
                         begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_bsr

  ! Row i, of n that are by default size(counts), uses the first counts(i) of its places in two
  ! tables. Their shape is (width, n) with order='row', and (n, width) with order='column'.
  subroutine setup_padded(self, counts, cols, values, options, stat, errmsg, n, order)
    class(solver_with_storage), intent(inout) :: self
    ANY_TYPE, dimension(..), intent(in), target :: counts, cols, values
    character(len=*), intent(in), optional :: options
    class(*), intent(in), optional :: n
    character(len=*), intent(in), optional :: order
    include 'krill_call.inc'
    type(setup_call) :: begun
    type(c_array) :: counts_view, cols_view, values_view
    integer(int64) :: rows, width
    integer(c_int32_t) :: layout
    MAY_BE_ON_DEVICE_3(counts, cols, values)

    call to_view(counts, 'counts', counts_view, outcome)
    call to_view(cols, 'cols', cols_view, outcome)
    call to_view(values, 'values', values_view, outcome)
    call size_or_count(n, 'n', counts_view, 'counts', 'setup_padded', rows, outcome)
    call measure_table(cols_view, rows, order, layout, width, outcome)
    call require_shape(values_view, 'values', cols_view, 'cols', outcome)
    call begin_setup(self, values_view, options, begun, outcome)
    if (outcome%ok()) call outcome%take( &
      c_solver_setup_padded(begun%state%handle, rows, width, layout, counts_view, cols_view, &
                            values_view, begun%words))
    call end_setup(self, begun, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine setup_padded

  ! Takes new values, in the order given to setup.
  subroutine update(self, values, options, stat, errmsg)
    class(solver_with_storage) :: self
    ANY_TYPE, dimension(..), intent(in), target :: values
    character(len=*), intent(in), optional :: options
    include 'krill_call.inc'
    type(c_ptr) :: handle
    type(c_array) :: values_view
    character(len=:, kind=c_char), allocatable :: words
    MAY_BE_ON_DEVICE_1(values)

    call to_ready_handle(self, handle, outcome)
    call to_view(values, 'values', values_view, outcome)
    call require_setup_shape(self, values_view, 'values', outcome)
    call to_c(options, words)
    call share_refusal(self, outcome)
    if (outcome%ok()) call outcome%take(c_solver_update(handle, values_view, words))
    call end_update(self, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine update

  subroutine update_parts(solver, parts, options, outcome)
    class(solver_with_storage), intent(inout) :: solver
    type(c_array), intent(in), contiguous :: parts(:)
    character(len=*), intent(in), optional :: options
    type(call_outcome), intent(inout) :: outcome
    type(c_ptr) :: handle
    character(len=:, kind=c_char), allocatable :: words

    call to_ready_handle(solver, handle, outcome)
    call to_c(options, words)
    call share_refusal(solver, outcome)
    if (outcome%ok()) call outcome%take(c_solver_update_parts(handle, size(parts, kind=c_int32_t), &
                                                              parts, words))
    call end_update(solver, outcome)
  end subroutine update_parts
end module krill_solver_storage
