#include <assay/io/pattern.hpp>

#include <range/v3/version.hpp>

int main() {
    const assay::pattern loss(R"(loss=(?P<value>\S+))");
    const auto found = loss.search("step 3 loss=0.25");
    return found && found->group("value") == "0.25" ? 0 : 1;
}
