! The named values that programs see. They mirror the enumerations of the C headers.
module krill_constants
  implicit none
  public

  ! Values of stat
  integer, parameter :: krill_success = 0
  integer, parameter :: krill_not_converged = 1
  integer, parameter :: krill_error_null = 2
  integer, parameter :: krill_error_size = 3
  integer, parameter :: krill_error_type = 4
  integer, parameter :: krill_error_length = 5
  integer, parameter :: krill_error_option = 6
  integer, parameter :: krill_error_index = 7
  integer, parameter :: krill_error_value = 8
  integer, parameter :: krill_error_state = 9
  integer, parameter :: krill_error_too_large = 10
  integer, parameter :: krill_error_memory = 11
  integer, parameter :: krill_error_no_gpu = 12
  integer, parameter :: krill_error_device = 13
  integer, parameter :: krill_error_file = 14
  integer, parameter :: krill_error_format = 15
  integer, parameter :: krill_error_callback = 16

  ! Values of report%reason
  integer, parameter :: krill_reason_converged = 1
  integer, parameter :: krill_reason_max_iterations = 2
  integer, parameter :: krill_reason_stagnated = 3
  integer, parameter :: krill_reason_diverged = 4
  integer, parameter :: krill_reason_breakdown = 5
  integer, parameter :: krill_reason_indefinite = 6
  integer, parameter :: krill_reason_non_finite = 7
  integer, parameter :: krill_reason_stopped = 8
  integer, parameter :: krill_reason_error = 9
end module krill_constants
