module krill_conversions
  implicit none
  private
end module krill_conversions
