/// A command turns flags into one library call. Each file in commands/ defines and registers one.
#pragma once

#include <assay/core/report.hpp>

#include "flags.hpp"
#include "invocation.hpp"

#include <memory>
#include <string_view>
#include <vector>

namespace cli {

class command {
public:
    /// A command whose rows may carry series hides this with true, and then has -o FILE.svg and FILE.png.
    static constexpr bool draws_charts = false;

    virtual ~command() = default;

    virtual void declare(flag_set& flags) = 0;

    /// The summary decides the exit status. Bad usage and unusable input throw assay::error.
    virtual assay::summary run(invocation& call) = 0;
};

struct command_entry {
    std::string_view name;
    std::string_view purpose;   ///< One line.
    std::string_view examples;  ///< Lines indented by two blanks.
    bool draws_charts;
    std::unique_ptr<command> (*make)();
};

std::vector<command_entry>& registered_commands();

/// A constant of this type adds Command, which has a static name, purpose and examples, to the program.
template <class Command>
struct registration {
    registration() {
        registered_commands().push_back({Command::name, Command::purpose, Command::examples, Command::draws_charts,
                                         []() -> std::unique_ptr<command> { return std::make_unique<Command>(); }});
    }
};

}  // namespace cli
