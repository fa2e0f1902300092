module krill_sparse_products
  implicit none
  private
end module krill_sparse_products
