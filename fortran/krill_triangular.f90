! Triangular solves.
module krill_triangular
  implicit none
  private
end module krill_triangular
