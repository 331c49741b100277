/// Millions of statistic rows, in a quarter of the memory that their entries would take.
#pragma once

#include <assay/dump/layout.hpp>
#include <assay/io/detail/files/huge_pages.hpp>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct packed_record {
    std::string_view name;
    std::string_view site;  ///< The packed statistics follow it.
    std::uint64_t time;
};

class packed_records {
public:
    void reserve(std::size_t count) {
        records.reserve(count);
        prefer_huge_pages(records.data(), count * sizeof(packed_record));
    }

    /// `entry` must have statistics and nothing else.
    void add(const dump_entry& entry, std::uint64_t time) {
        const recorded_statistics& given = *entry.statistics;
        head made{given.type, static_cast<std::uint8_t>(given.digits),
                  static_cast<std::uint8_t>(given.checksums.size()), 0, static_cast<std::uint32_t>(given.shape.size())};
        std::size_t most =
            entry.name.size() + entry.site.size() + sizeof made + 8 * (given.shape.size() + figure_count);
        for (const std::string& checksum : given.checksums) most += sizeof(std::size_t) + checksum.size();
        char* const name = room_for(most);
        char* const site = std::copy(entry.name.begin(), entry.name.end(), name);
        char* const start = std::copy(entry.site.begin(), entry.site.end(), site);
        next_ = start + sizeof made;
        for (const std::int64_t extent : given.shape) put(extent);
        for (unsigned which = 0; which < figure_count; ++which) {
            if (const std::optional<double> figure = given.figures[static_cast<dump_statistic>(which)]) {
                made.figures = static_cast<std::uint16_t>(made.figures | 1U << which);
                put(*figure);
            }
        }
        for (const std::string& checksum : given.checksums) {
            put(checksum.size());
            next_ = std::copy(checksum.begin(), checksum.end(), next_);
        }
        std::memcpy(start, &made, sizeof made);
        records.push_back({{name, entry.name.size()}, {site, entry.site.size()}, time});
    }

    /// Reuses the memory of both.
    static void unpack(const packed_record& record, dump_entry& entry, recorded_statistics& statistics) {
        entry.name = record.name;
        entry.site = record.site;
        const char* at = record.site.data() + record.site.size();
        const auto given = take<head>(at);
        statistics.type = given.type;
        statistics.digits = given.digits;
        statistics.shape.resize(given.axes);
        for (std::int64_t& extent : statistics.shape) extent = take<std::int64_t>(at);
        statistics.figures = {};
        for (unsigned which = 0; given.figures >> which != 0; ++which) {
            if ((given.figures >> which & 1U) != 0)
                statistics.figures.set(static_cast<dump_statistic>(which), take<double>(at));
        }
        statistics.checksums.resize(given.checksums);
        for (std::string& checksum : statistics.checksums) {
            const auto size = take<std::size_t>(at);
            checksum.assign(std::exchange(at, at + size), size);
        }
    }

    std::vector<packed_record> records;

private:
    static constexpr unsigned figure_count = static_cast<unsigned>(dump_statistic::positive_inf_count) + 1;

    /// Then come the extents, the figures, and the checksums with their sizes.
    struct head {
        std::optional<dtype> type;
        std::uint8_t digits;
        std::uint8_t checksums;
        std::uint16_t figures;  // A bit for each that is known.
        std::uint32_t axes;
    };

    char* room_for(std::size_t size) {
        if (static_cast<std::size_t>(end_ - next_) < size) {
            constexpr std::size_t largest_block = 8 * huge_page_size;
            size = (std::max)(size, (std::min)(largest_block, 4096 + 64 * records.size()));
            next_ = reinterpret_cast<char*>(blocks_.emplace_back().room_for(size));
            end_ = next_ + size;
            prefer_huge_pages(next_, size);
        }
        return next_;
    }

    template <class Number>
    void put(Number number) noexcept {
        std::memcpy(std::exchange(next_, next_ + sizeof number), &number, sizeof number);
    }

    template <class Part>
    static Part take(const char*& at) noexcept {
        Part part;
        std::memcpy(&part, std::exchange(at, at + sizeof part), sizeof part);
        return part;
    }

    std::vector<read_buffer> blocks_;
    char* next_ = nullptr;
    char* end_ = nullptr;
};

}  // namespace assay::inline ASSAY_ABI::detail
