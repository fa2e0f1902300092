! Solves across ranks through the caller's own exchange, as krill/exchange.h describes them. As for
! the operators, `mold` is any scalar or array of the vectors' type.
#include "krill_any_type.inc"
module krill_solver_exchange
  use, intrinsic :: iso_c_binding, only: c_funloc, c_funptr, c_int32_t, c_loc, c_null_funptr
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use krill_arguments, only: is_set, to_size, to_small, to_view
  use krill_bindings, only: c_array, no_type
  use krill_callbacks
  use krill_outcomes, only: call_outcome
  use krill_solver_bindings, only: c_solver_set_exchange, device_memory, host_memory
  use krill_solver_handles, only: solver_state, to_state
  use krill_solver_fields, only: solver_with_fields
  implicit none
  private

  type, public, abstract, extends(solver_with_fields) :: solver_with_exchange
  contains
    generic :: set_exchange => exchange_real32, exchange_real64, exchange_complex32, &
      exchange_complex64, sum_alone, no_exchange
    procedure, private :: exchange_real32, exchange_real64, exchange_complex32, exchange_complex64
    procedure, private :: sum_alone, no_exchange
  end type solver_with_exchange

contains

  subroutine send(solver, rank, ranks, ghosts, hook, memory, outcome)
    class(solver_with_exchange), intent(inout) :: solver
    class(*), intent(in) :: rank, ranks
    integer(int64), intent(in) :: ghosts
    type(exchange_hook), intent(in) :: hook
    integer(c_int32_t), intent(in) :: memory
    type(call_outcome), intent(inout) :: outcome
    type(solver_state), pointer :: state
    type(c_funptr) :: exchange, sum
    integer(c_int32_t) :: own, all
    integer :: free

    exchange = c_null_funptr
    sum = c_null_funptr
    if (hook%type /= no_type) exchange = c_funloc(run_exchange)
    if (associated(hook%sum)) sum = c_funloc(run_sum)
    call to_small(rank, 'rank', own, outcome)
    call to_small(ranks, 'ranks', all, outcome)
    call to_state(solver, state, outcome)
    if (.not. outcome%ok()) return
    free = merge(2, 1, state%live_exchange == 1)
    call outcome%take(c_solver_set_exchange(state%handle, own, all, ghosts, exchange, memory, sum, &
                                            c_loc(state%exchanges(free))))
    if (.not. outcome%ok()) return
    state%exchanges(free) = hook
    state%next_exchange = free
  end subroutine send

  ! For a product of the caller's, which does its own exchange.
  subroutine sum_alone(self, rank, ranks, sum, context, stat, errmsg)
    class(solver_with_exchange), intent(inout) :: self
    class(*), intent(in) :: rank, ranks
    procedure(krill_global_sum) :: sum
    class(*), intent(inout), target, optional :: context
    include 'krill_call.inc'
    type(exchange_hook) :: hook

    hook%sum => sum
    call keep_context(context, hook%context)
    call send(self, rank, ranks, 0_int64, hook, host_memory, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine sum_alone

  ! Makes later set-ups those of a single rank.
  subroutine no_exchange(self, stat, errmsg)
    class(solver_with_exchange), intent(inout) :: self
    include 'krill_call.inc'
    type(exchange_hook) :: empty

    call send(self, 0, 1, 0_int64, empty, host_memory, outcome)
    call outcome%finish(stat, errmsg)
  end subroutine no_exchange

#define VALUE_TYPE real(real32)
#define EXCHANGE_INTERFACE krill_real32_exchange
#define HOOK_POINTER on_real32
#define SET_EXCHANGE exchange_real32
#include "krill_exchange.inc"

#define VALUE_TYPE real(real64)
#define EXCHANGE_INTERFACE krill_real64_exchange
#define HOOK_POINTER on_real64
#define SET_EXCHANGE exchange_real64
#include "krill_exchange.inc"

#define VALUE_TYPE complex(real32)
#define EXCHANGE_INTERFACE krill_complex_real32_exchange
#define HOOK_POINTER on_complex32
#define SET_EXCHANGE exchange_complex32
#include "krill_exchange.inc"

#define VALUE_TYPE complex(real64)
#define EXCHANGE_INTERFACE krill_complex_real64_exchange
#define HOOK_POINTER on_complex64
#define SET_EXCHANGE exchange_complex64
#include "krill_exchange.inc"
end module krill_solver_exchange
