/// Binds flags to variables. CLI11 does the parsing, and is so slow to compile that only flags.cpp includes it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace cli {

/// A flag's "5" or "5%".
struct percentage {
    double share = 0;  ///< 0.05
};

/// A part of a whole: "80%" or "0.8". A bare "2" is refused: as 2% it would open a gate unnoticed.
struct share {
    double value = 0;  ///< 0.8
};

/// An argument as a message shows it.
inline std::string in_quotes(const std::string& text) { return '"' + text + '"'; }

/// Each throws assay::error when `text` is not of the target's type.
void parse(const std::string& text, std::string& target);
void parse(const std::string& text, std::filesystem::path& target);
void parse(const std::string& text, double& target);
void parse(const std::string& text, std::size_t& target);
void parse(const std::string& text, percentage& target);
void parse(const std::string& text, share& target);

template <class Item>
void parse(const std::string& text, std::optional<Item>& target) {
    parse(text, target.emplace());
}

struct flag_description {
    std::string name;  ///< With its dashes. A flag with several names has one description for each.
    std::string help;
    bool takes_value = false;
    std::vector<std::string> choices{};  ///< Empty unless its value is one of a few words.
};

class flag_set {
public:
    explicit flag_set(CLI::App& app) noexcept : app_(app) {}

    /// A flag without a value, such as "--all".
    void toggle(std::string_view names, bool& target, std::string_view help);

    /// A flag with one value, such as "-i,--input"; with a name that has no dashes, an argument that may be absent.
    template <class Target>
    void option(std::string_view names, std::string_view placeholder, Target& target, std::string_view help) {
        add(names, placeholder, help, arity::one, [&target](const std::string& text) { parse(text, target); });
    }

    /// A flag that may be repeated; with a name that has no dashes, all remaining arguments.
    template <class Item>
    void option(std::string_view names, std::string_view placeholder, std::vector<Item>& target,
                std::string_view help) {
        add(names, placeholder, help, arity::repeated, appender(target));
    }

    /// A flag that may be repeated, and takes values with commas between.
    template <class Item>
    void list(std::string_view names, std::string_view placeholder, std::vector<Item>& target, std::string_view help) {
        add(names, placeholder, help, arity::comma_separated, appender(target));
    }

    /// A flag whose value is one of `choices`.
    void choice(std::string_view names, const std::vector<std::string>& choices, std::string& target,
                std::string_view help);

    /// Makes what was declared last compulsory.
    void require_last();

    /// Lists the flags declared from now on under `title` in the help.
    void heading(std::string_view title);

    [[nodiscard]] const std::vector<flag_description>& described() const noexcept { return described_; }

private:
    enum class arity { one, repeated, comma_separated };
    using receiver = std::function<void(const std::string&)>;

    template <class Item>
    static receiver appender(std::vector<Item>& target) {
        return [&target](const std::string& text) { parse(text, target.emplace_back()); };
    }

    void add(std::string_view names, std::string_view placeholder, std::string_view help, arity count,
             const receiver& receive);

    void describe(std::string_view names, flag_description flag);

    CLI::App& app_;
    std::vector<flag_description> described_{{"--help", "Print the help"}};
};

struct usage {
    std::string program;  ///< "assay compare"
    std::string purpose;
    std::string examples;
};

/// Parses `arguments` into the flags that `declare` binds. False when it printed the help instead.
bool parse_flags(const usage& text, std::vector<std::string> arguments, const std::function<void(flag_set&)>& declare);

/// The flags that `declare` binds.
std::vector<flag_description> describe_flags(const std::function<void(flag_set&)>& declare);

}  // namespace cli
