/// The flag that collect and check share.
#pragma once

#include <assay/baseline/log_comma.hpp>

#include "../flags.hpp"

#include <string>

namespace cli {

class comma_flag {
public:
    void declare(flag_set& flags) {
        flags.choice("--comma", {"decimal", "thousands", "separator"}, chosen_,
                     "What the comma in 1,234 means (default: no guess where it matters)");
    }

    [[nodiscard]] assay::log_comma meaning() const {
        using enum assay::log_comma;
        return chosen_.empty()          ? unknown
               : chosen_ == "decimal"   ? decimal
               : chosen_ == "thousands" ? thousands
                                        : separator;
    }

private:
    std::string chosen_;
};

}  // namespace cli
