module krill_prepared_matrices
  implicit none
  private
end module krill_prepared_matrices
