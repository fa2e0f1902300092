/* Every call of a context and of the kernels, on T. */
#include "expect.h"

static const double zero = 0, one = 1, two = 2, x[] = {1, 2, 3};

static krill_matrix csr(krill_array row_start, krill_array indices, krill_array numbers) {
    return krill_sparse_matrix(KRILL_CSR, 3, 3, 7, 0, row_start, indices, numbers);
}

static void memory(krill_context *context) {
    krill_array own;
    double y[3];
    EXPECT(krill_context_backend(context) == KRILL_BACKEND_CPU);
    CALL(krill_context_set_stream(context, NULL));
    CALL(krill_allocate(context, KRILL_REAL64, 3, &own));
    CALL(krill_fill(context, 3, KRILL_SCALAR(&two), own));
    CALL(krill_copy(context, 3, own, KRILL_ARRAY(y, 3)));
    CALL(krill_synchronize(context));
    CALL(krill_free(context, &own));
    EXPECT(ARE(y, 2, 2, 2));
}

static void vectors(krill_context *context) {
    double y[3] = {0}, result = 0;
    CALL(krill_scale(context, 3, KRILL_SCALAR(&two), ALL(x), ALL(y)));
    CALL(krill_axpy(context, 3, KRILL_SCALAR(&two), ALL(b), ALL(y), ALL(y)));
    EXPECT(ARE(y, 2, 4, 14));
    CALL(krill_axpby(context, 3, KRILL_SCALAR(&one), ALL(x), KRILL_SCALAR(&two), ALL(b), ALL(y)));
    CALL(krill_elementwise(context, KRILL_SUBTRACT, 3, ALL(y), ALL(x), ALL(y)));
    EXPECT(ARE(y, 0, 0, 8));
    CALL(krill_scan(context, KRILL_EXCLUSIVE, 3, ALL(x), ALL(y)));
    EXPECT(ARE(y, 0, 1, 3));

    CALL(krill_dot(context, KRILL_CONJUGATE, 3, ALL(x), ALL(b), KRILL_SCALAR(&result)));
    EXPECT(result == 12);
    CALL(krill_sum(context, 3, ALL(x), KRILL_SCALAR(&result)));
    EXPECT(result == 6);
    CALL(krill_norm(context, KRILL_NORM_MAX, 3, ALL(x), KRILL_SCALAR(&result)));
    EXPECT(result == 3);

    const int32_t turn[] = {1, 2, 0};
    CALL(krill_gather(context, 3, ALL(turn), 0, 3, ALL(x), ALL(y)));
    EXPECT(ARE(y, 2, 3, 1));
    CALL(krill_scatter(context, 3, ALL(turn), 0, 3, ALL(x), ALL(y)));
    EXPECT(ARE(y, 3, 1, 2));
}

static void products(krill_context *context, const krill_matrix *t) {
    const krill_array alpha = KRILL_SCALAR(&one), beta = KRILL_SCALAR(&zero);
    double y[3];
    CALL(krill_validate(context, t));
    CALL(krill_diagonal(context, t, ALL(y)));
    EXPECT(ARE(y, 2, 2, 2));
    const krill_matrix blocks =
        krill_bsr_matrix(3, 3, 7, 1, KRILL_ROW_MAJOR, 0, ALL(starts), ALL(columns), ALL(values));
    CALL(krill_mv(context, KRILL_AS_IS, alpha, &blocks, ALL(x), beta, ALL(y)));
    EXPECT(ARE(y, 0, 0, 4));
    CALL(krill_inverse_diagonal(context, t, ALL(y)));
    EXPECT(ARE(y, 0.5, 0.5, 0.5));

    const krill_matrix in = krill_dense_matrix(3, 1, KRILL_COLUMN_MAJOR, 3, ALL(x));
    const krill_matrix out = krill_dense_matrix(3, 1, KRILL_COLUMN_MAJOR, 3, ALL(y));
    CALL(krill_mm(context, KRILL_TRANSPOSE, alpha, t, &in, beta, &out));
    EXPECT(ARE(y, 0, 0, 4));

    krill_prepared *prepared = NULL;
    CALL(krill_prepared_setup(context, KRILL_EXTENDED, t, &prepared));
    CALL(krill_prepared_update(prepared, ALL(values)));
    CALL(krill_prepared_mv(prepared, alpha, ALL(x), alpha, ALL(y)));
    CALL(krill_prepared_destroy(&prepared));
    EXPECT(ARE(y, 0, 0, 8));

    krill_trisolver *trisolver = NULL;
    CALL(krill_trisolver_setup(context, KRILL_AS_IS, KRILL_UPPER_TRIANGLE, t, &trisolver));
    CALL(krill_trisolver_update(trisolver, ALL(values)));
    CALL(krill_trisolver_solve(trisolver, ALL(b), ALL(y)));
    CALL(krill_trisolver_destroy(&trisolver));
    EXPECT(ARE(y, 0.5, 1, 2));
}

static void sparse_results(krill_context *context, const krill_matrix *t) {
    int32_t row_start[4] = {0}, indices[9] = {0};
    double numbers[9] = {0};
    krill_matrix c = csr(ALL(row_start), ALL(indices), ALL(numbers));
    CALL(krill_sparse_product_count(context, t, t, &c));
    CALL(krill_sparse_product(context, t, t, &c));
    EXPECT(c.entries == 9 && ARE(numbers, 5, -4, 1));

    const krill_matrix row = krill_dense_matrix(1, 3, KRILL_COLUMN_MAJOR, 1, ALL(x));
    CALL(krill_masked_product_count(context, t, KRILL_MASK_VALUED, &c));
    CALL(krill_masked_product(context, &row, &row, t, KRILL_MASK_VALUED, &c));
    EXPECT(c.entries == 7 && ARE(numbers + 4, 6, 6, 9));

    krill_matrix dense = krill_dense_matrix(3, 3, KRILL_ROW_MAJOR, 3, ALL(numbers));
    CALL(krill_convert_count(context, t, &dense));
    CALL(krill_convert(context, t, &dense));
    EXPECT(dense.entries == 9 && ARE(numbers, 2, -1, 0));
}

static void sorts(krill_context *context) {
    int32_t i[] = {2, 0, 0}, j[] = {0, 1, 1}, order[3];
    double numbers[] = {1, 2, 3};
    const krill_matrix coo =
        krill_sparse_matrix(KRILL_COO, 3, 3, 3, 0, ALL(i), ALL(j), ALL(numbers));
    int64_t count = -1;
    CALL(krill_sort_scratch(context, &coo, &count));
    EXPECT(count >= 0);
    CALL(krill_identity_permutation(context, 3, 0, ALL(order)));
    CALL(krill_coosort(context, KRILL_ROW_MAJOR, &coo, ALL(order), krill_no_array()));
    EXPECT(order[0] == 1 && ARE(numbers, 2, 3, 1));
    CALL(krill_sum_duplicates(context, &coo, &count, krill_no_array()));
    EXPECT(count == 2 && numbers[0] == 5);

    int32_t unsorted[] = {1, 0, 2, 1, 0, 2, 1};
    const krill_matrix pattern = csr(ALL(starts), ALL(unsorted), krill_no_array());
    CALL(krill_sort_columns(context, &pattern, krill_no_array(), krill_no_array()));
    for (int k = 0; k < 7; k++) EXPECT(unsorted[k] == columns[k]);
}

int main(void) {
    const krill_matrix t = csr(ALL(starts), ALL(columns), ALL(values));
    krill_context *context = NULL;
    CALL(krill_context_create(&context, "backend=cpu"));
    memory(context);
    vectors(context);
    products(context, &t);
    sparse_results(context, &t);
    sorts(context);
    CALL(krill_context_destroy(&context));
    return 0;
}
