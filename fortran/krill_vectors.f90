module krill_vectors
  implicit none
  private
end module krill_vectors
