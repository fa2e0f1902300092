! A matrix prepared for many products.
module krill_prepared_matrices
  use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_int32_t, c_null_ptr, c_ptr
  use krill_arguments, only: is_set, to_view
  use krill_bindings, only: c_array
  use krill_constants, only: krill_error_state
  use krill_contexts, only: krill_context, to_handle
  use krill_matrices, only: c_matrix, extended_flag, krill_matrix, to_matrix, to_operation
  use krill_outcomes, only: call_outcome
  implicit none
  private

  ! A handle with no finalizer. It must not be used once its context is destroyed.
  type, public :: krill_prepared
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: setup, update, mv, destroy
  end type krill_prepared

  interface
    integer(c_int) function c_prepared_setup(context, operation, matrix, prepared) &
      bind(c, name='krill_prepared_setup')
      import
      type(c_ptr), value :: context
      integer(c_int32_t), value :: operation
      type(c_matrix), intent(in) :: matrix
      type(c_ptr), intent(out) :: prepared
    end function c_prepared_setup

    integer(c_int) function c_prepared_update(prepared, values) &
      bind(c, name='krill_prepared_update')
      import
      type(c_ptr), value :: prepared
      type(c_array), value :: values
    end function c_prepared_update

    integer(c_int) function c_prepared_mv(prepared, alpha, x, beta, y) &
      bind(c, name='krill_prepared_mv')
      import
      type(c_ptr), value :: prepared
      type(c_array), value :: alpha, x, beta, y
    end function c_prepared_mv

    integer(c_int) function c_prepared_destroy(prepared) bind(c, name='krill_prepared_destroy')
      import
      type(c_ptr), intent(inout) :: prepared
    end function c_prepared_destroy
  end interface

contains

  ! Prepares op(matrix), and on success replaces what was prepared before.
  subroutine setup(self, context, matrix, op, extended, stat, errmsg)
    class(krill_prepared), intent(inout) :: self
    type(krill_context), intent(in) :: context
    type(krill_matrix), intent(in) :: matrix
    character(len=*), intent(in), optional :: op
    class(*), intent(in), optional :: extended
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_ptr) :: handle, made
    type(c_matrix) :: raw
    integer(c_int32_t) :: flags

    call to_handle(context, handle, outcome)
    call to_matrix(matrix, 'the matrix', raw, outcome)
    call to_operation(op, flags, outcome)
    if (is_set(extended, 'extended', outcome)) flags = flags + extended_flag
    if (outcome%ok()) call outcome%take(c_prepared_setup(handle, flags, raw, made))
    if (outcome%ok()) then
      call self%destroy()
      self%handle = made
    end if
    call outcome%finish(stat, errmsg)
  end subroutine setup

  ! Takes new values, in the order of the matrix that was prepared.
  subroutine update(self, values, stat, errmsg)
    class(krill_prepared), intent(in) :: self
    type(*), dimension(..), intent(in), target :: values
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: view

    call require_ready(self, outcome)
    call to_view(values, 'values', view, outcome)
    if (outcome%ok()) call outcome%take(c_prepared_update(self%handle, view))
    call outcome%finish(stat, errmsg)
  end subroutine update

  ! y = alpha op(A) x + beta y
  subroutine mv(self, alpha, x, beta, y, stat, errmsg)
    class(krill_prepared), intent(in) :: self
    type(*), dimension(..), intent(in), target :: alpha, x, beta
    type(*), dimension(..), intent(inout), target :: y
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(c_array) :: alpha_view, x_view, beta_view, y_view

    call require_ready(self, outcome)
    call to_view(alpha, 'alpha', alpha_view, outcome)
    call to_view(x, 'x', x_view, outcome)
    call to_view(beta, 'beta', beta_view, outcome)
    call to_view(y, 'y', y_view, outcome)
    if (outcome%ok()) call outcome%take(c_prepared_mv(self%handle, alpha_view, x_view, beta_view, &
                                                      y_view))
    call outcome%finish(stat, errmsg)
  end subroutine mv

  ! Harmless on one that is not set up.
  subroutine destroy(self)
    class(krill_prepared), intent(inout) :: self
    type(call_outcome) :: outcome

    call outcome%take(c_prepared_destroy(self%handle))
    call outcome%finish()
  end subroutine destroy

  pure subroutine require_ready(self, outcome)
    class(krill_prepared), intent(in) :: self
    type(call_outcome), intent(inout) :: outcome

    if (.not. c_associated(self%handle)) call outcome%fail(krill_error_state, &
                                                           'the prepared matrix is not set up')
  end subroutine require_ready
end module krill_prepared_matrices
