! The life of a solver. krill_solver is built in layers, each of which extends the one before with
! the calls of one job: this, krill_solver_hooks, krill_solver_operators, krill_solver_storage,
! krill_solver_stencils, krill_solver_modes, krill_solver_exchange and krill_solvers.
module krill_solver_handles
  use, intrinsic :: iso_c_binding, only: c_char, c_int32_t, c_null_ptr, c_ptr
  use krill_arguments, only: no_array
  use krill_bindings, only: c_array, c_solver_create, c_solver_destroy, c_solver_ready, max_rank, &
                            no_type
  use krill_callbacks, only: log_hook, map_hook, monitor_hook
  use krill_constants, only: krill_error_memory, krill_error_state, krill_error_type
  use krill_outcomes, only: call_outcome
  use krill_shapes, only: require_shape
  use krill_solver_bindings, only: c_solver_decline
  use krill_solver_messengers, only: exchange_hook
  use krill_text, only: to_c
  implicit none
  private
  public :: to_state, to_ready_handle, begin_setup, end_setup, to_setup_words, require_same_type
  public :: require_setup_shape, share_refusal

  ! C keeps the addresses of the hooks, so this stays in one place until destroy.
  type, public :: solver_state
    type(c_ptr) :: handle = c_null_ptr
    type(c_array) :: values = no_array ! of the set-up, for their type and shape alone
    type(map_hook) :: product, preconditioner
    type(monitor_hook) :: monitor
    type(log_hook) :: log

    ! A live matrix keeps the exchange that it was set up with, while the next set-up may have
    ! another. Each names one of these, or the 0th for none.
    type(exchange_hook) :: exchanges(0:2)
    integer :: live_exchange = 0, next_exchange = 0
  end type solver_state

  type, public, abstract :: solver_handle
    private
    type(solver_state), pointer :: state => null()
  contains
    procedure :: ready, destroy
  end type solver_handle

  ! What lasts from begin_setup to end_setup.
  type, public :: setup_call
    type(solver_state), pointer :: state => null()
    character(len=:, kind=c_char), allocatable :: words
    type(c_array) :: values = no_array
    logical :: is_first = .false.
  end type setup_call

contains

  ! True between setup and destroy.
  pure logical function ready(self)
    class(solver_handle), intent(in) :: self

    ready = .false.
    if (associated(self%state)) ready = c_solver_ready(self%state%handle) /= 0
  end function ready

  ! Removes the hooks too. Harmless on a solver that is not set up.
  subroutine destroy(self)
    class(solver_handle), intent(inout) :: self
    type(call_outcome) :: outcome

    if (.not. associated(self%state)) return
    call outcome%take(c_solver_destroy(self%state%handle))
    deallocate (self%state)
    call outcome%finish()
  end subroutine destroy

  ! Makes the state on first use, unless the call has failed already. A live solver keeps its own,
  ! so that its aliases stay good.
  subroutine to_state(solver, state, outcome)
    class(solver_handle), intent(inout) :: solver
    type(solver_state), pointer, intent(out) :: state
    type(call_outcome), intent(inout) :: outcome
    integer :: stat

    if (outcome%ok() .and. .not. associated(solver%state)) then
      allocate (solver%state, stat=stat)
      if (stat /= 0) call outcome%fail(krill_error_memory, 'out of host memory for the solver')
      if (outcome%ok()) call outcome%take(c_solver_create(solver%state%handle))
      if (.not. outcome%ok()) call solver%destroy()
    end if
    state => solver%state
  end subroutine to_state

  subroutine to_ready_handle(solver, handle, outcome)
    class(solver_handle), intent(in) :: solver
    type(c_ptr), intent(out) :: handle
    type(call_outcome), intent(inout) :: outcome

    handle = c_null_ptr
    if (solver%ready()) then
      handle = solver%state%handle
    else
      call outcome%fail(krill_error_state, 'the solver is not set up; call setup first')
    end if
  end subroutine to_ready_handle

  ! Goes before the C call of every set-up, with its first array of values.
  subroutine begin_setup(solver, values, options, setup, outcome)
    class(solver_handle), intent(inout) :: solver
    type(c_array), intent(in) :: values
    character(len=*), intent(in), optional :: options
    type(setup_call), intent(out) :: setup
    type(call_outcome), intent(inout) :: outcome

    setup%values = values
    setup%is_first = .not. associated(solver%state)
    call to_setup_words(options, setup%words)
    call to_state(solver, setup%state, outcome)
    if (.not. associated(setup%state)) return
    call require_same_type(values%type, setup%state%preconditioner%type, outcome)
    call require_same_type(values%type, setup%state%exchanges(setup%state%next_exchange)%type, &
                           outcome, 'exchange')
    call decline(setup%state%handle, 1_c_int32_t, outcome)
  end subroutine begin_setup

  ! An update may regroup the values into another rank, but in the same rank another shape is a slip
  ! such as a transposed table. At the highest rank the shape may be one that folding made.
  pure subroutine require_setup_shape(solver, values, name, outcome)
    class(solver_handle), intent(in) :: solver
    type(c_array), intent(in) :: values
    character(len=*), intent(in) :: name
    type(call_outcome), intent(inout) :: outcome

    if (.not. (outcome%ok() .and. solver%ready())) return
    if (values%rank == solver%state%values%rank .and. values%rank < max_rank) &
      call require_shape(values, name, solver%state%values, "the set-up's array", outcome)
  end subroutine require_setup_shape

  ! Goes before the C call of every other collective call, so that a rank that cannot make it fails
  ! together with the rest.
  subroutine share_refusal(solver, outcome)
    class(solver_handle), intent(in) :: solver
    type(call_outcome), intent(inout) :: outcome

    if (solver%ready()) call decline(solver%state%handle, 0_c_int32_t, outcome)
  end subroutine share_refusal

  subroutine decline(handle, is_setup, outcome)
    type(c_ptr), intent(in) :: handle
    integer(c_int32_t), intent(in) :: is_setup
    type(call_outcome), intent(inout) :: outcome
    type(call_outcome) :: shared
    character(len=:, kind=c_char), allocatable :: message

    if (outcome%ok()) return
    call to_c(outcome%message, message)
    call shared%take(c_solver_decline(handle, is_setup, int(outcome%status, c_int32_t), message))
    outcome = shared
  end subroutine decline

  ! A first call that fails leaves nothing to destroy.
  subroutine end_setup(solver, setup, outcome)
    class(solver_handle), intent(inout) :: solver
    type(setup_call), intent(inout) :: setup
    type(call_outcome), intent(in) :: outcome

    if (outcome%ok()) then
      setup%state%values = setup%values
      setup%state%live_exchange = setup%state%next_exchange
    else if (setup%is_first) then
      call solver%destroy()
    end if
  end subroutine end_setup

  ! Fortran's defaults go before the caller's options, which may override them.
  pure subroutine to_setup_words(options, words)
    character(len=*), intent(in), optional :: options
    character(len=:, kind=c_char), allocatable, intent(out) :: words

    call to_c(options, words)
    words = 'base=1 '//words
  end subroutine to_setup_words

  ! C cannot check this, for its callbacks take untyped vectors.
  pure subroutine require_same_type(values, callback, outcome, role)
    integer(c_int32_t), intent(in) :: values, callback
    type(call_outcome), intent(inout) :: outcome
    character(len=*), intent(in), optional :: role ! if it is not the preconditioner
    character(len=16) :: name
    character(len=*), parameter :: names(0:5) = [character(len=15) :: 'real(real32)', &
                                                 'real(real64)', 'complex(real32)', &
                                                 'complex(real64)', 'int32', 'int64']

    if (values == no_type .or. callback == no_type .or. values == callback) return
    name = 'preconditioner'
    if (present(role)) name = role
    call outcome%fail(krill_error_type, 'the '//trim(name)//' takes '//trim(names(callback))// &
                      ' but the values are '//trim(names(values)))
  end subroutine require_same_type
end module krill_solver_handles
