/// Scripts with which a shell completes the commands, their flags, and the flags' choices.
#pragma once

#include "flags.hpp"

#include <string>
#include <vector>

namespace cli {

struct command_description {
    std::string name;
    std::string purpose;
    std::vector<flag_description> flags{};
    std::vector<std::string> choices{};  ///< What its argument may be. Empty for files.
};

std::vector<std::string> completion_shells();

/// Throws for a shell that is not one of those.
std::string completion_script(const std::string& shell, const std::vector<command_description>& commands);

}  // namespace cli
