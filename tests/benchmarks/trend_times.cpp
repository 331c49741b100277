/// Prints the median seconds that it takes one thread to parse, and to judge, each CSV history given.
/// The histories take turns, and starting a process, which would flatter short ones, is left out.
#include <assay/stats/detail/median.hpp>
#include <assay/trend/history_csv.hpp>
#include <assay/trend/judge.hpp>

#include <chrono>
#include <iostream>

int main(int argc, char** argv) {
    using clock = std::chrono::steady_clock;
    constexpr int rounds = 7;
    const std::vector<std::filesystem::path> paths(argv + 1, argv + argc);
    std::vector<std::vector<double>> parsing(paths.size());
    std::vector<std::vector<double>> judging(paths.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const clock::time_point start = clock::now();
            const assay::history runs = assay::read_csv_history(paths[i]);
            const clock::time_point parsed = clock::now();
            assay::judge_history(runs, assay::report{}, {.threads = 1});
            judging[i].push_back(std::chrono::duration<double>(clock::now() - parsed).count());
            parsing[i].push_back(std::chrono::duration<double>(parsed - start).count());
        }
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        std::cout << assay::detail::median(parsing[i]) << ' ' << assay::detail::median(judging[i]) << '\n';
    }
}
