module krill_inspection
  implicit none
  private
end module krill_inspection
