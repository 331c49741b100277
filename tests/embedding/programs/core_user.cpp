/// Uses the core single header alone. The test builds it against a copy with another version number.
#include <assay/assay_core.hpp>

#include <sstream>
#include <string>
#include <vector>

std::string core_user() {
    const assay::comparison result = assay::compare(std::vector<float>{1, 2}, std::vector<float>{1, 3});
    const assay::report results{.rows = {{ASSAY_VERSION, result ? assay::verdict::pass : assay::verdict::fail}}};
    std::ostringstream text;
    assay::write_report(results, assay::csv_writer(text));
    return text.str();
}
