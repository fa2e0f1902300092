#include "tests/bench/system.cuh"

#include <cmath>

// Owns the problem that `create` makes. `create` returns null, or why it could not.
static std::shared_ptr<const model_problem>
make_problem(const std::function<const char *(model_problem *)> &create) {
    model_problem problem{};
    if (const char *refusal = create(&problem)) throw std::runtime_error(refusal);
    return {new model_problem(problem), [](model_problem *owned) {
                model_problem_destroy(owned);
                delete owned;
            }};
}

System::System(const std::string &name)
    : System(make_problem([&](model_problem *problem) {
          if (model_problem_is_named(name.c_str()))
              return model_problem_create(name.c_str(), problem);
          const field_source source = {name.c_str(), nullptr, 0, 0};
          field_traits traits;
          return field_read(&source, problem, &traits);
      })) {}

System::System(const field_source &source)
    : System(make_problem([&](model_problem *problem) {
          field_traits traits;
          return field_read(&source, problem, &traits);
      })) {}

System::System(std::shared_ptr<const model_problem> problem)
    : host(std::move(problem)), rows(static_cast<int>(host->rows)),
      row_start(host->row_start, host->rows + 1), columns(host->columns, host->entries),
      values(host->values, host->entries), b(host->b, host->rows) {}

double System::csr_bytes() const {
    return static_cast<double>(row_start.bytes() + columns.bytes() + values.bytes());
}

std::vector<double> System::inverse_diagonal() const {
    const model_problem &a = *host;
    std::vector<double> inverse(rows);
    for (int row = 0; row < rows; row++)
        for (int32_t at = a.row_start[row]; at < a.row_start[row + 1]; at++)
            if (a.columns[at] == row) inverse[row] = 1 / a.values[at];
    return inverse;
}

static double distance(const std::vector<double> &x, const double *reference) {
    double difference = 0, size = 0;
    for (size_t i = 0; i < x.size(); i++) {
        difference += (x[i] - reference[i]) * (x[i] - reference[i]);
        size += reference[i] * reference[i];
    }
    return std::sqrt(difference / size);
}

double System::true_residual(const std::vector<double> &x) const {
    const model_problem &a = *host;
    std::vector<double> product(rows);
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int32_t at = a.row_start[row]; at < a.row_start[row + 1]; at++)
            sum += a.values[at] * x[a.columns[at]];
        product[row] = sum;
    }
    return distance(product, a.b);
}

double relative_distance(const std::vector<double> &x, const std::vector<double> &reference) {
    return distance(x, reference.data());
}
