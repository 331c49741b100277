#include <assay/core/error.hpp>

#include "completion.hpp"
#include "words.hpp"

#include <sstream>

namespace cli {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

/// Within double quotes, each of the shells takes a backslash before these.
std::string shell_word(std::string_view text) { return '"' + with_backslashes(text, R"(\"$`)") + '"'; }

template <class Described>
std::string names_of(const std::vector<Described>& all) {
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Described& each : all) names.push_back(each.name);
    return joined(names, " ");
}

std::string bash_script(const std::vector<command_description>& commands) {
    std::ostringstream script;
    const auto offer = [&](const std::string& pattern, const std::string& words) {
        if (!words.empty()) script << "        " << pattern << ") words=" << shell_word(words) << " ;;\n";
    };
    script << R"(_assay() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
    # Bash splits --flag=value at the sign.
    if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
    case $COMP_CWORD,${COMP_WORDS[1]},$before,$word in
)";
    offer("1,*", names_of(commands) + " --help --version");
    for (const command_description& each : commands) {
        for (const flag_description& flag : each.flags)
            offer("*," + each.name + ',' + flag.name + ",*", joined(flag.choices, " "));
        offer("*," + each.name + ",*,-*", names_of(each.flags));
        offer("2," + each.name + ",*", joined(each.choices, " "));
    }
    script << R"(    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _assay assay
)";
    return script.str();
}

/// A value's message and action, as _arguments takes them.
std::string zsh_value(const std::vector<std::string>& choices) {
    return choices.empty() ? ":value:_files" : ":value:(" + joined(choices, " ") + ')';
}

std::string zsh_flag(const flag_description& flag) {
    const std::string help = '[' + with_backslashes(flag.help, R"(\[]:)") + ']';
    if (!flag.takes_value) return flag.name + help;
    return '*' + flag.name + (flag.name.starts_with("--") ? "=" : "+") + help + zsh_value(flag.choices);
}

std::string zsh_script(const std::vector<command_description>& commands) {
    std::ostringstream script;
    script << "#compdef assay\n_assay() {\n    local -a assay_commands=(\n";
    for (const command_description& each : commands)
        script << "        " << shell_word(each.name + ':' + each.purpose) << '\n';
    script << R"(    )
    if ((CURRENT == 2)); then _describe command assay_commands; return; fi
    shift words
    ((CURRENT--))
    case $words[1] in
)";
    for (const command_description& each : commands) {
        script << "        " << each.name << ") _arguments";
        for (const flag_description& flag : each.flags) script << " \\\n            " << shell_word(zsh_flag(flag));
        script << ' ' << shell_word('*' + zsh_value(each.choices)) << " ;;\n";
    }
    script << R"(    esac
}
if [[ $funcstack[1] == _assay ]]; then _assay "$@"; else compdef _assay assay; fi
)";
    return script.str();
}

std::string fish_script(const std::vector<command_description>& commands) {
    std::ostringstream script;
    const auto only = [](const std::vector<std::string>& choices) {
        return " -f -a " + shell_word(joined(choices, " "));
    };
    for (const command_description& each : commands) {
        script << "complete -c assay -n __fish_use_subcommand" << only({each.name}) << " -d "
               << shell_word(each.purpose) << '\n';
        const std::string within = "complete -c assay -n " + shell_word("__fish_seen_subcommand_from " + each.name);
        if (!each.choices.empty()) script << within << only(each.choices) << '\n';
        for (const flag_description& flag : each.flags) {
            const bool is_long = flag.name.starts_with("--");
            script << within << (is_long ? " -l " : " -s ") << flag.name.substr(is_long ? 2 : 1)
                   << (flag.takes_value ? " -r" : "") << (flag.choices.empty() ? "" : only(flag.choices)) << " -d "
                   << shell_word(flag.help) << '\n';
        }
    }
    return script.str();
}

}  // namespace

std::vector<std::string> completion_shells() { return {"bash", "zsh", "fish"}; }

std::string completion_script(const std::string& shell, const std::vector<command_description>& commands) {
    if (shell == "bash") return bash_script(commands);
    if (shell == "zsh") return zsh_script(commands);
    if (shell == "fish") return fish_script(commands);
    throw assay::error("usage: assay completion " + joined(completion_shells(), "|"));
}

}  // namespace cli
