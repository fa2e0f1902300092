! The life of a solver. krill_solver is built in layers, each of which extends the one before with
! the calls of one job: this, krill_solver_hooks, krill_solver_operators, krill_solver_storage,
! krill_solver_parts, krill_solver_stencils, krill_solver_modes, krill_solver_fields,
! krill_solver_exchange, krill_solver_numbering and krill_solvers.
module krill_solver_handles
  use, intrinsic :: iso_c_binding, only: c_associated, c_char, c_f_pointer, c_funloc, c_int, &
                                         c_int32_t, c_loc, c_null_ptr, c_ptr
  use krill_arguments, only: no_array
  use krill_bindings, only: c_array, c_solver_create, c_solver_destroy, c_solver_set_base, &
                            max_rank, no_type
  use krill_callbacks, only: exchange_hook, log_hook, map_hook, monitor_hook
  use krill_constants, only: krill_error_memory, krill_error_state, krill_error_type
  use krill_handles
  use krill_outcomes, only: call_outcome
  use krill_shapes, only: require_shape
  use krill_solver_bindings, only: c_solver_decline
  use krill_text, only: to_c
  implicit none
  private
  public :: to_state, to_ready_handle, begin_setup, end_setup, to_setup_words, require_same_type
  public :: require_setup_shape, share_refusal, end_update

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
    type(object_handle) :: handle
    logical :: has_matrix = .false.
    logical :: has_hooks = .false. ! or anything else that lasts until destroy
  contains
    procedure :: ready, keep, destroy
  end type solver_handle

  ! What lasts from begin_setup to end_setup.
  type, public :: setup_call
    type(solver_state), pointer :: state => null()
    character(len=:, kind=c_char), allocatable :: words
    type(c_array) :: values = no_array
    logical :: is_first = .false. ! the state is new, and no variable has it yet
  end type setup_call

  character(len=*), parameter :: unmade = 'is not set up; call setup first'

contains

  ! True between setup and destroy.
  pure logical function ready(self)
    class(solver_handle), intent(in) :: self

    ready = self%has_matrix
    if (ready) ready = c_associated(object_of(self%handle))
  end function ready

  ! Makes the solver outlast its variable, until destroy.
  subroutine keep(self)
    class(solver_handle), intent(in) :: self

    call keep_handle(self%handle)
  end subroutine keep

  ! Removes the hooks too. Harmless on a solver that is not set up.
  subroutine destroy(self)
    class(solver_handle), intent(inout) :: self

    call close_handle(self%handle)
    self%has_matrix = .false.
    self%has_hooks = .false.
  end subroutine destroy

  ! Null if the variable has none.
  function state_of(solver) result(state)
    class(solver_handle), intent(in) :: solver
    type(solver_state), pointer :: state
    type(c_ptr) :: object

    object = object_of(solver%handle)
    state => null()
    if (c_associated(object)) call c_f_pointer(object, state)
  end function state_of

  ! A new state would silently lack the hooks, and with them perhaps the other ranks.
  subroutine make_state(solver, state, outcome)
    class(solver_handle), intent(in) :: solver
    type(solver_state), pointer, intent(out) :: state
    type(call_outcome), intent(inout) :: outcome
    integer :: stat

    state => null()
    if (solver%has_hooks .and. is_stale(solver%handle)) &
      call outcome%fail(krill_error_state, 'the solver was copied, and its hooks have gone with'// &
                        ' the other variable; call destroy, and then set them again')
    if (.not. outcome%ok()) return
    allocate (state, stat=stat)
    if (stat /= 0) call outcome%fail(krill_error_memory, 'out of host memory for the solver')
    if (stat /= 0) return
    call outcome%take(c_solver_create(state%handle))
    if (outcome%ok()) call outcome%take(c_solver_set_base(state%handle, 1_c_int32_t))
    if (.not. outcome%ok()) deallocate (state)
  end subroutine make_state

  recursive integer(c_int) function free_state(object) result(status) bind(c, name='')
    type(c_ptr), intent(inout) :: object
    type(solver_state), pointer :: state

    call c_f_pointer(object, state)
    status = c_solver_destroy(state%handle)
    deallocate (state)
    object = c_null_ptr
  end function free_state

  ! For a call that sets a hook. Makes the state on first use, unless the call has failed already.
  subroutine to_state(solver, state, outcome)
    class(solver_handle), intent(inout) :: solver
    type(solver_state), pointer, intent(out) :: state
    type(call_outcome), intent(inout) :: outcome

    state => state_of(solver)
    if (.not. associated(state)) then
      call make_state(solver, state, outcome)
      if (outcome%ok()) call open_handle(solver%handle, c_loc(state), c_funloc(free_state), outcome)
      if (outcome%ok()) solver%has_matrix = .false.
      state => state_of(solver)
    end if
    if (outcome%ok()) solver%has_hooks = .true.
  end subroutine to_state

  subroutine to_ready_handle(solver, handle, outcome)
    class(solver_handle), intent(in) :: solver
    type(c_ptr), intent(out) :: handle
    type(call_outcome), intent(inout) :: outcome
    type(solver_state), pointer :: state
    type(c_ptr) :: object

    handle = c_null_ptr
    call to_object(solver%handle, 'the solver', unmade, object, outcome)
    if (solver%has_matrix .and. c_associated(object)) then
      call c_f_pointer(object, state)
      handle = state%handle
    else
      call outcome%fail(krill_error_state, 'the solver '//unmade)
    end if
  end subroutine to_ready_handle

  ! Goes before the C call of every set-up, with its first array of values. A copy gets a solver
  ! of its own, unless it has hooks: those cannot be copied, so it takes the solver over.
  subroutine begin_setup(solver, values, options, setup, outcome)
    class(solver_handle), intent(inout) :: solver
    type(c_array), intent(in) :: values
    character(len=*), intent(in), optional :: options
    type(setup_call), intent(out) :: setup
    type(call_outcome), intent(inout) :: outcome

    setup%values = values
    call to_setup_words(options, setup%words)
    if (is_owner(solver%handle) .or. solver%has_hooks) setup%state => state_of(solver)
    setup%is_first = .not. associated(setup%state)
    if (setup%is_first) call make_state(solver, setup%state, outcome)
    if (.not. associated(setup%state)) return
    call require_same_type(values%type, setup%state%preconditioner%type, outcome)
    call require_same_type(values%type, setup%state%exchanges(setup%state%next_exchange)%type, &
                           outcome, 'exchange')
    call decline(setup%state%handle, 1_c_int32_t, outcome)
  end subroutine begin_setup

  ! An update may regroup the values into another rank, but in the same rank another shape is a slip
  ! such as a transposed table. At the highest rank the shape may be one that folding made.
  subroutine require_setup_shape(solver, values, name, outcome)
    class(solver_handle), intent(in) :: solver
    type(c_array), intent(in) :: values
    character(len=*), intent(in) :: name
    type(call_outcome), intent(inout) :: outcome
    type(solver_state), pointer :: state

    if (.not. (outcome%ok() .and. solver%ready())) return
    state => state_of(solver)
    if (values%rank == state%values%rank .and. values%rank < max_rank) &
      call require_shape(values, name, state%values, "the set-up's array", outcome)
  end subroutine require_setup_shape

  ! Goes before the C call of every other collective call, so that a rank that cannot make it fails
  ! together with the rest.
  subroutine share_refusal(solver, outcome)
    class(solver_handle), intent(in) :: solver
    type(call_outcome), intent(inout) :: outcome
    type(solver_state), pointer :: state

    if (outcome%ok() .or. .not. solver%ready()) return
    state => state_of(solver)
    call decline(state%handle, 0_c_int32_t, outcome)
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

  ! A first call that fails leaves the variable as it was.
  subroutine end_setup(solver, setup, outcome)
    class(solver_handle), intent(inout) :: solver
    type(setup_call), intent(inout) :: setup
    type(call_outcome), intent(inout) :: outcome
    type(c_ptr) :: object

    if (.not. associated(setup%state)) return
    object = c_loc(setup%state)
    if (outcome%ok()) then
      setup%state%values = setup%values
      setup%state%live_exchange = setup%state%next_exchange
      if (setup%is_first) call open_handle(solver%handle, object, c_funloc(free_state), outcome)
      if (outcome%ok()) solver%has_matrix = .true.
      call claim(solver%handle, outcome)
    else if (setup%is_first) then
      call outcome%take(free_state(object))
    end if
  end subroutine end_setup

  ! Goes after the C call of every update.
  subroutine end_update(solver, outcome)
    class(solver_handle), intent(inout) :: solver
    type(call_outcome), intent(in) :: outcome

    call claim(solver%handle, outcome)
  end subroutine end_update

  ! Fortran's defaults go before the caller's options, which may override them.
  pure subroutine to_setup_words(options, words)
    character(len=*), intent(in), optional :: options
    character(len=:, kind=c_char), allocatable, intent(out) :: words
    character(len=*), parameter :: defaults = 'base=1 '

    if (present(options)) then
      call to_c(defaults//options, words)
    else
      call to_c(defaults, words)
    end if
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
