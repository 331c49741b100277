/// The bodies of dump/shard.hpp.
#pragma once

#include <assay/dump/detail/run/shard_limits.hpp>
#include <assay/dump/shard.hpp>
#include <assay/io/detail/files/file.hpp>

#include <array>
#include <cstdlib>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

namespace detail {

inline std::optional<std::size_t> number_in_environment(const char* name) {
    const char* text = std::getenv(name);
    if (text == nullptr || *text == '\0') return std::nullopt;
    if (const auto number = parse_integer<std::size_t>(text)) return number;
    throw error(std::string(name) + ": expected a whole number from 0 up, found " + in_quotes(text));
}

/// MPI comes first: under mpirun within a Slurm job, Slurm's variables describe the job and not this process.
inline std::optional<shard> launched_process() {
    constexpr std::array<std::array<const char*, 2>, 4> launchers{{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                                   {"PMI_RANK", "PMI_SIZE"},
                                                                   {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                                                   {"SLURM_PROCID", "SLURM_NTASKS"}}};
    for (const auto& [index_name, count_name] : launchers) {
        // Without srun, a batch script is one process: number 0, however many tasks its job has.
        if (std::string_view(count_name) == "SLURM_NTASKS" && number_in_environment(index_name) == 0) return shard{};
        const auto index = number_in_environment(index_name);
        const auto count = number_in_environment(count_name);
        if (index && count) return require_valid({*index, *count});
    }
    return std::nullopt;
}

inline std::optional<shard> job_array_task() {
    const auto id = number_in_environment("SLURM_ARRAY_TASK_ID");
    const auto count = number_in_environment("SLURM_ARRAY_TASK_COUNT");
    if (!id || !count) return std::nullopt;
    const std::size_t first = number_in_environment("SLURM_ARRAY_TASK_MIN").value_or(0);
    const std::size_t stride = number_in_environment("SLURM_ARRAY_TASK_STEP").value_or(1);
    return require_valid({(*id - first) / (stride != 0 ? stride : 1), *count});
}

}  // namespace detail

ASSAY_API shard parse_shard(std::string_view text) {
    const auto halves = detail::split(text, '/');
    const auto index = detail::parse_integer<std::size_t>(halves.front());
    const auto count = detail::parse_integer<std::size_t>(halves.back());
    if (halves.size() == 2 && index && count) return detail::require_valid({*index, *count});
    throw error("expected a shard such as 0/8, found " + detail::in_quotes(text));
}

ASSAY_API std::filesystem::path path_for_shard(const std::filesystem::path& path, const shard& share) {
    constexpr std::string_view placeholder = "{shard}";
    std::string text = detail::path_text(path);
    for (std::size_t at = 0; (at = text.find(placeholder)) != std::string::npos;)
        text.replace(at, placeholder.size(), std::to_string(share.index));
    return detail::path_from_text(text);
}

ASSAY_API shard shard_from_environment() {
    const std::optional<shard> process = detail::launched_process();
    const std::optional<shard> task = detail::job_array_task();
    if (!process && !task) {
        throw error(
            "no launcher says which shard this is (OMPI_COMM_WORLD_RANK, PMI_RANK, SLURM_PROCID or "
            "SLURM_ARRAY_TASK_ID, each with its count); run under mpirun or srun, or give I/N");
    }
    const shard inner = process.value_or(shard{});
    const shard outer = task.value_or(shard{});
    return detail::require_valid({outer.index * inner.count + inner.index, outer.count * inner.count});
}

}  // namespace assay::inline ASSAY_ABI
