module krill_products
  implicit none
  private
end module krill_products
