#include <assay/dump/fingerprint.hpp>

#include "../command.hpp"
#include "run_flags.hpp"

namespace cli {
namespace {

class fingerprint_command : public command {
public:
    static constexpr std::string_view name = "fingerprint";
    static constexpr std::string_view purpose = "Keep a run in a file of at most 4 KiB a tensor, for compare";
    static constexpr std::string_view examples =
        "  assay fingerprint reference/ model.fingerprint\n"
        "  assay fingerprint f32_run/ model.fingerprint --control healthy1/ --control healthy2/\n";

    void declare(flag_set& flags) override {
        flags.option("RUN", "", run_, "Anything that compare reads");
        flags.require_last();
        flags.option("FILE", "", file_, "The file to write, which compare then takes as either side");
        flags.require_last();
        runs_.declare_reading(flags, "A healthy run in later runs' precision, to store the noise; repeatable");
        runs_.declare_selection(flags);
    }

    assay::summary run(invocation& call) override {
        assay::dump_options options;
        runs_.apply(call, options);
        call.reads(run_);
        call.writes(file_);
        return assay::fingerprint(run_, file_, call.writer(), options);
    }

private:
    std::filesystem::path run_;
    std::filesystem::path file_;
    run_flags runs_;
};

const registration<fingerprint_command> fingerprint_registration;

}  // namespace
}  // namespace cli
