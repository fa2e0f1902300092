! The calls through the Fortran module, in real64. The pointers may hold device addresses.
module through_fortran
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_int32_t, c_int64_t, c_null_char, &
                                         c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use krill
  implicit none
  private
  public :: open_fortran, perform_fortran, wait_fortran, close_fortran

#define NAMES(type) enum, bind(c)
#define ALSO(name) enumerator :: name
#define NO_MORE(type) end enum
#include "tests/bench/sweep/names.h"

  integer, parameter :: width = 4, most_parts = 7

  type, bind(c) :: view
    type(c_ptr) :: address
    integer(c_int32_t) :: value_type, rank
    integer(c_int64_t) :: extent(4), stride(4)
  end type view

  type, bind(c) :: subject
    integer(c_int64_t) :: form, n, block, count, box(3), parts, part_start(most_parts + 1), new_count
    type(view) :: arrays(0:ARRAY_COUNT - 1)
  end type subject

  type :: field
    real(real64), pointer, contiguous :: flat(:), box(:, :, :)
  end type field

  type(subject) :: on
  character(:), allocatable :: options
  type(krill_context) :: context
  type(krill_prepared) :: prepared
  type(krill_trisolver) :: trisolver
  type(krill_solver) :: solver
  type(krill_matrix) :: a
  type(field) :: part(most_parts)
  integer(int32), pointer, contiguous :: first(:), second(:), new_first(:), new_second(:), order(:)
  real(real64), pointer, contiguous :: given(:), new(:), x(:), y(:), z(:)
  real(real64), pointer, contiguous :: xs(:, :), zs(:, :), across(:, :)

contains

  subroutine open_fortran(to_use, context_options, solver_options) bind(c)
    type(subject), intent(in) :: to_use
    character(kind=c_char), intent(in) :: context_options(*), solver_options(*)
    integer :: p

    on = to_use
    options = text_of(solver_options)
    call context%create(text_of(context_options))
    associate (arrays => on%arrays)
      call c_f_pointer(arrays(FIRST_INDICES)%address, first, arrays(FIRST_INDICES)%extent(:1))
      call c_f_pointer(arrays(SECOND_INDICES)%address, second, arrays(SECOND_INDICES)%extent(:1))
      call c_f_pointer(arrays(VALUES)%address, given, arrays(VALUES)%extent(:1))
      call c_f_pointer(arrays(NEW_FIRST_INDICES)%address, new_first, &
                       arrays(NEW_FIRST_INDICES)%extent(:1))
      call c_f_pointer(arrays(NEW_SECOND_INDICES)%address, new_second, &
                       arrays(NEW_SECOND_INDICES)%extent(:1))
      call c_f_pointer(arrays(NEW_VALUES)%address, new, arrays(NEW_VALUES)%extent(:1))
      call c_f_pointer(arrays(PERMUTATION)%address, order, [on%n])
      call c_f_pointer(arrays(X_ARRAY)%address, x, [on%n])
      call c_f_pointer(arrays(Y_ARRAY)%address, y, [on%n])
      call c_f_pointer(arrays(Z_ARRAY)%address, z, [on%n])
      call c_f_pointer(arrays(X_ARRAY)%address, xs, [integer(int64) :: on%n, width])
      call c_f_pointer(arrays(Z_ARRAY)%address, zs, [integer(int64) :: on%n, width])
      call c_f_pointer(arrays(X_ARRAY)%address, across, [integer(int64) :: width, on%n])
    end associate
    do p = 1, int(on%parts)
      part(p)%flat => given(on%part_start(p) + 1:on%part_start(p + 1))
      part(p)%box(1:on%box(1), 1:on%box(2), 1:on%box(3)) => part(p)%flat
    end do
    select case (on%form)
    case (AS_COORDINATES, AS_MIXED_COORDINATES)
      a = krill_coo(on%n, on%n, first, second, given)
    case (AS_BLOCKS)
      a = krill_bsr(on%n, on%n, on%block, first, second, given)
    case default
      a = krill_csr(on%n, on%n, first, second, given)
    end select
  end subroutine open_fortran

  function text_of(letters) result(text)
    character(kind=c_char), intent(in) :: letters(*)
    character(:), allocatable :: text

    text = ''
    do while (letters(len(text) + 1) /= c_null_char)
      text = text//letters(len(text) + 1)
    end do
  end function text_of

  subroutine wait_fortran() bind(c)
    call context%synchronize()
  end subroutine wait_fortran

  subroutine close_fortran() bind(c)
    call solver%destroy()
    call trisolver%destroy()
    call prepared%destroy()
    call context%destroy()
  end subroutine close_fortran

  integer(c_int64_t) function perform_fortran(what) bind(c) result(iterations)
    integer(c_int32_t), value, intent(in) :: what

    iterations = 1
    select case (what)
    case (DO_FILL); call krill_fill(context, 2, z)
    case (DO_SCALE); call krill_scale(context, 2, x, z)
    case (DO_AXPY); call krill_axpy(context, 2, x, y, z)
    case (DO_AXPBY); call krill_axpby(context, 2, x, 2, y, z)
    case (DO_ELEMENTWISE); call krill_elementwise(context, x, '*', y, z)
    case (DO_DOT); call krill_dot(context, x, y, z(1))
    case (DO_SUM); call krill_sum(context, x, z(1))
    case (DO_NORM_1); call krill_norm(context, x, z(1), norm='1')
    case (DO_NORM_2); call krill_norm(context, x, z(1))
    case (DO_NORM_MAX); call krill_norm(context, x, z(1), norm='max')
    case (DO_GATHER); call krill_gather(context, order, x, z)
    case (DO_SCATTER); call krill_scatter(context, order, x, z)
    case (DO_SCAN); call krill_scan(context, x, z)
    case (DO_VALIDATE); call krill_validate(context, a)
    case (DO_DIAGONAL); call krill_diagonal(context, a, z)
    case (DO_INVERSE_DIAGONAL); call krill_inverse_diagonal(context, a, z)
    case (DO_MV); call krill_mv(context, 2, a, x, 0, z)
    case (DO_TRANSPOSED_MV); call krill_mv(context, 2, a, x, 0, z, op='T')
    case (DO_EXTENDED_MV); call krill_mv(context, 2, a, x, 0, z, extended=.true.)
    case (DO_SORTED_MV); call krill_mv(context, 2, a, x, 0, z, sorted=.true.)
    case (DO_MM); call krill_mm(context, 2, a, xs, 0, zs)
    case (DO_PREPARE)
      call prepared%destroy()
      call prepared%setup(context, a)
    case (DO_PREPARED_UPDATE); call prepared%update(given)
    case (DO_PREPARED_MV); call prepared%mv(2, x, 0, z)
    case (DO_ANALYSE)
      call trisolver%destroy()
      call trisolver%setup(context, a, 'lower')
    case (DO_TRISOLVER_UPDATE); call trisolver%update(given)
    case (DO_TRISOLVE); call trisolver%solve(x, z)
    case (DO_CONVERT_TO_CSR:DO_MASKED_PRODUCT); call make_matrix(what)
    case (DO_SETUP); call set_up()
    case (DO_UPDATE); call update()
    case (DO_MULTIPLY); call solver%multiply(x, z)
    case (DO_PRECONDITION); call solver%precondition(x, z)
    case (DO_SOLVE:); iterations = solve(what)
    end select
  end function perform_fortran

  subroutine make_matrix(what)
    integer(c_int32_t), intent(in) :: what
    type(krill_matrix) :: made
    integer(int64) :: entries

    if (what == DO_CONVERT_TO_CSC) then
      made = krill_csc(on%n, on%n, new_first, new_second, new)
    else if (what == DO_CONVERT_TO_BSR) then
      made = krill_bsr(on%n, on%n, on%block, new_first, new_second, new)
    else if (what == DO_MASKED_PRODUCT) then
      made = krill_csr(on%n, on%n, first, second, new)
    else if (what == DO_CONVERT_TO_COO .or. &
             (what /= DO_CONVERT_TO_CSR .and. on%form == AS_MIXED_COORDINATES)) then
      made = krill_coo(on%n, on%n, new_first, new_second, new, nnz=on%new_count)
    else
      made = krill_csr(on%n, on%n, new_first, new_second, new)
    end if
    select case (what)
    case (DO_SORT)
      if (on%form == AS_MIXED_ROWS) call krill_sort_columns(context, made)
      if (on%form /= AS_MIXED_ROWS) call krill_coosort(context, made)
    case (DO_SUM_DUPLICATES); call krill_sum_duplicates(context, made, entries)
    case (DO_SQUARE)
      call krill_sparse_product_count(context, a, a, made, entries)
      call krill_sparse_product(context, a, a, made)
    case (DO_MASKED_PRODUCT)
      call krill_masked_product(context, krill_dense(across), krill_dense(across), a, made)
    case default; call krill_convert(context, a, made)
    end select
  end subroutine make_matrix

  subroutine set_up()
    integer(int32), pointer :: columns(:, :)
    real(real64), pointer :: table(:, :)

    select case (on%form)
    case (AS_COORDINATES); call solver%setup_coo(on%n, first, second, given, options)
    case (AS_BLOCKS); call solver%setup_bsr(first, second, given, on%block, options)
    case (AS_SPLIT_BLOCKS)
      call solver%setup_split_bsr(on%block, part(1)%flat, first, second, part(2)%flat, &
                                  options=options)
    case (AS_PADDED_ROWS)
      columns(1:on%count, 1:on%n) => second
      table(1:on%count, 1:on%n) => given
      call solver%setup_padded(first, columns, table, options, order='row')
    case (AS_FACES)
      call solver%setup_faces(first, second, part(1)%flat, part(2)%flat, options=options)
    case (AS_STENCIL)
      call solver%setup_stencil(part(1)%box, part(2)%box, part(3)%box, part(4)%box, part(5)%box, &
                                part(6)%box, part(7)%box, options)
    case default; call solver%setup(first, second, given, options)
    end select
  end subroutine set_up

  subroutine update()
    select case (on%form)
    case (AS_SPLIT_BLOCKS); call solver%update_split_bsr(part(1)%flat, part(2)%flat)
    case (AS_FACES); call solver%update_faces(part(1)%flat, part(2)%flat)
    case (AS_STENCIL)
      call solver%update_stencil(part(1)%box, part(2)%box, part(3)%box, part(4)%box, part(5)%box, &
                                 part(6)%box, part(7)%box)
    case default; call solver%update(given)
    end select
  end subroutine update

  ! With a report, a solve that does not converge is no error.
  integer(int64) function solve(what) result(iterations)
    integer(c_int32_t), intent(in) :: what
    type(krill_report) :: reports(width)

    select case (what)
    case (DO_SOLVE); call solver%solve(x, z, reports(1))
    case (DO_TRANSPOSED_SOLVE); call solver%solve(x, z, reports(1), op='T')
    case default; call solver%solve_many(xs, zs, reports)
    end select
    iterations = reports(1)%iterations
  end function solve
end module through_fortran
