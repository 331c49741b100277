/// Asks xmllint, an independent reader, about a JUnit file.
#pragma once

#include <support/support.hpp>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace support {

/// Well-formed and, where the real data is present, valid against junit-10.xsd.
inline bool is_valid_junit(const std::filesystem::path& path) {
    const std::string schema = has_real_data() ? "--schema '" + real_data("junit/junit-10.xsd").string() + "'" : "";
    return std::system(("xmllint --noout " + schema + " '" + path.string() + "' 2>/dev/null").c_str()) == 0;
}

/// The value of an XPath expression that has no single quotes.
inline std::string xpath(const std::filesystem::path& path, const std::string& expression) {
    const scratch_folder folder;
    const std::string command =
        "xmllint --xpath 'string(" + expression + ")' '" + path.string() + "' >'" + (folder / "answer").string() + "'";
    REQUIRE(std::system(command.c_str()) == 0);
    std::string answer = content_of(folder / "answer");
    if (answer.ends_with('\n')) answer.pop_back();
    return answer;
}

}  // namespace support
