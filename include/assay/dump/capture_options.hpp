/// What can be said about a capture, and about one tensor of it.
///
///     assay::capture run("run/", {.rank = rank, .rank_count = world_size, .id = job_id});
///     run.add("attention.output.1", weights, {.optional = true});
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>
#include <assay/tensor/dtype.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct capture_options {
    std::optional<std::int64_t> rank{};        ///< Of this process, if several write to the folder.
    std::optional<std::int64_t> rank_count{};  ///< How many there are.
    std::string id{};                          ///< The same on all ranks of this run, and in no other run.
    std::optional<dtype> precision{};          ///< What the floats are computed in, if coarser than their type.
    bool fingerprints = false;                 ///< Keep at most 4 KiB of each tensor, as fingerprint() does.
};

struct capture_details {
    std::optional<dtype> precision{};  ///< In place of the capture's.
    bool optional = false;             ///< Another implementation may lack it, which fails no comparison.
    location source{};                 ///< The code that made it, if that is not the call of add().
    std::string caller{};              ///< Whose code runs between this op and its neighbours: the parent module.
    std::vector<tag> attributes{};     ///< Stored with it, as a sharded tensor's placement is.
};

}  // namespace assay::inline ASSAY_ABI
