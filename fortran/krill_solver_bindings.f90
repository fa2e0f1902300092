! The C interface of krill/storage.h, hooks.h and exchange.h: c_name stands for krill_name.
module krill_solver_bindings
  use, intrinsic :: iso_c_binding, only: c_char, c_funptr, c_int, c_int32_t, c_int64_t, c_ptr
  use krill_bindings, only: c_array
  implicit none
  public
  private :: c_char, c_funptr, c_int, c_int32_t, c_int64_t, c_ptr, c_array

  integer(c_int32_t), parameter :: host_memory = 0, device_memory = 1
  integer(c_int32_t), parameter :: neighbours_on_right_flag = 8

  type, bind(c) :: c_block_rows
    type(c_array) :: row_start, columns, values
  end type c_block_rows

  type, bind(c) :: c_outer_faces
    integer(c_int64_t) :: count
    type(c_array) :: cell, remote, values
  end type c_outer_faces

  interface
    integer(c_int) function c_solver_setup_bsr(solver, block_rows, block, order, row_start, &
                                               columns, values, options) &
      bind(c, name='krill_solver_setup_bsr')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: block_rows
      integer(c_int32_t), value :: block, order
      type(c_array), value :: row_start, columns, values
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_bsr

    integer(c_int) function c_solver_setup_padded(solver, n, width, order, counts, columns, &
                                                  values, options) &
      bind(c, name='krill_solver_setup_padded')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: n, width
      integer(c_int32_t), value :: order
      type(c_array), value :: counts, columns, values
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_padded

    integer(c_int) function c_solver_setup_split_bsr(solver, block_rows, block, order, diagonal, &
                                                     upper, lower, options) &
      bind(c, name='krill_solver_setup_split_bsr')
      import
      type(c_ptr), value :: solver, lower
      integer(c_int64_t), value :: block_rows
      integer(c_int32_t), value :: block, order
      type(c_array), value :: diagonal
      type(c_block_rows), intent(in) :: upper
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_split_bsr

    integer(c_int) function c_solver_setup_ldu(solver, cells, faces, block, order, owner, &
                                               neighbour, diagonal, upper, lower, outer, options) &
      bind(c, name='krill_solver_setup_ldu')
      import
      type(c_ptr), value :: solver, outer
      integer(c_int64_t), value :: cells, faces
      integer(c_int32_t), value :: block, order
      type(c_array), value :: owner, neighbour, diagonal, upper, lower
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_ldu

    integer(c_int) function c_solver_setup_box(solver, corner, nx, ny, nz, flags, points, &
                                               coefficients, options) &
      bind(c, name='krill_solver_setup_box')
      import
      type(c_ptr), value :: solver, corner
      integer(c_int64_t), value :: nx, ny, nz
      integer(c_int32_t), value :: flags, points
      type(c_array), intent(in) :: coefficients(*)
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_box

    integer(c_int) function c_solver_update_parts(solver, count, parts, options) &
      bind(c, name='krill_solver_update_parts')
      import
      type(c_ptr), value :: solver
      integer(c_int32_t), value :: count
      type(c_array), intent(in) :: parts(*)
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_update_parts

    integer(c_int) function c_solver_set_exchange(solver, rank, ranks, ghosts, exchange, memory, &
                                                  sum, user) &
      bind(c, name='krill_solver_set_exchange')
      import
      type(c_ptr), value :: solver, user
      integer(c_int32_t), value :: rank, ranks, memory
      integer(c_int64_t), value :: ghosts
      type(c_funptr), value :: exchange, sum
    end function c_solver_set_exchange

    integer(c_int) function c_solver_decline(solver, is_setup, status, message) &
      bind(c, name='krill_solver_decline')
      import
      type(c_ptr), value :: solver
      integer(c_int32_t), value :: is_setup, status
      character(kind=c_char), intent(in) :: message(*)
    end function c_solver_decline

    integer(c_int) function c_solver_set_stream(solver, stream) &
      bind(c, name='krill_solver_set_stream')
      import
      type(c_ptr), value :: solver, stream
    end function c_solver_set_stream

    integer(c_int) function c_solver_setup_operator(solver, n, type, product, memory, user, &
                                                    options) &
      bind(c, name='krill_solver_setup_operator')
      import
      type(c_ptr), value :: solver, user
      integer(c_int64_t), value :: n
      integer(c_int32_t), value :: type, memory
      type(c_funptr), value :: product
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_operator

    integer(c_int) function c_solver_set_preconditioner(solver, preconditioner, memory, user) &
      bind(c, name='krill_solver_set_preconditioner')
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: preconditioner
      integer(c_int32_t), value :: memory
    end function c_solver_set_preconditioner
  end interface

  abstract interface
    integer(c_int) function c_hook_setter(solver, hook, user) bind(c)
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: hook
    end function c_hook_setter

    integer(c_int) function c_solver_map(solver, x, y) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_array), value :: x, y
    end function c_solver_map
  end interface
  procedure(c_hook_setter), bind(c, name='krill_solver_set_monitor') :: c_solver_set_monitor
  procedure(c_hook_setter), bind(c, name='krill_solver_set_logger') :: c_solver_set_logger
  procedure(c_solver_map), bind(c, name='krill_solver_multiply') :: c_solver_multiply
  procedure(c_solver_map), bind(c, name='krill_solver_precondition') :: c_solver_precondition
end module krill_solver_bindings
