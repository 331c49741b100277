/// Checks a training log against its baseline with rules built in C++: no YAML, no Boost, nothing to link.
#include <assay/baseline/check.hpp>
#include <assay/baseline/update.hpp>
#include <assay/write/pretty.hpp>

#include <fstream>
#include <iostream>

namespace {

void train(const std::filesystem::path& log, double last_loss) {
    std::ofstream(log) << "epoch 1 loss=0.9\nepoch 2 loss=" << last_loss << "\nTraining done\n";
}

}  // namespace

int main() {
    const assay::check_rules rules{
        {{"finishes", {"^Training done"}}, {"learns", {"epoch {{integer}}", "loss={{float,tolerance=2%}}"}}}};
    const assay::platform here{{"device", "cpu"}};

    train("run.log", 0.5);
    assay::update_baseline("run.log", assay::choose_update_target(".", here), rules, assay::report{});

    train("run.log", 0.56);
    const assay::summary totals =
        assay::check_log("run.log", assay::require_baseline(".", here), rules, assay::pretty_writer(std::cout));
    return totals.failed == 1 ? 0 : 1;  // This run is meant to be caught.
}
