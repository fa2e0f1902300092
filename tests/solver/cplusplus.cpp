// The public headers, as a C++ program sees them.
#include <krill.h>

// A second declaration is an error unless the first had C linkage too.
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
const char *krill_version(void);
krill_status krill_context_destroy(krill_context **context);
krill_status krill_solver_create(krill_solver **solver);
krill_status krill_file_close(krill_file **file);
}
// NOLINTEND(readability-redundant-declaration)

template <class T>
static bool describes(krill_type type) {
    const T elements[2] = {};
    const krill_array view = KRILL_ARRAY(elements, 2);
    return view.data == elements && view.type == type && view.extent[0] == 2 &&
           view.stride[0] == static_cast<int64_t>(sizeof(T));
}

int main() {
    const bool right = describes<float>(KRILL_REAL32) && describes<double>(KRILL_REAL64) &&
                       describes<std::complex<float>>(KRILL_COMPLEX64) &&
                       describes<std::complex<double>>(KRILL_COMPLEX128) &&
                       describes<int32_t>(KRILL_INT32) && describes<int64_t>(KRILL_INT64) &&
                       describes<long long>(KRILL_INT64);
    return right ? 0 : 1;
}
