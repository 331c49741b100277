#include <assay/write/png.hpp>

#include <sstream>

int main() {
    const assay::report times{.rows = {{.name = "gemm", .attachments = {{"time", assay::series{{3, 1, 2}}}}}}};
    std::ostringstream image;
    assay::write_report(times, assay::png_writer(image));
    return image.str().starts_with("\x89PNG") ? 0 : 1;
}
