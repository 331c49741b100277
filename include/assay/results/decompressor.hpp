/// How the jobs that read results are given a way to read gzipped files, without all their users linking zlib.
///
///     assay::compare_benchmarks("old.json.gz", "new.json.gz", writer, {.decompress = assay::gunzip});
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <functional>
#include <string>

namespace assay::inline ASSAY_ABI {

/// Fills `into` with the next bytes. Fewer than `size` means the end.
using byte_reader = std::function<std::size_t(char* into, std::size_t size)>;

/// Makes a source of the bytes that `compressed` stands for. Its errors call the file `name`.
using decompressor = std::function<byte_reader(byte_reader compressed, const std::string& name)>;

}  // namespace assay::inline ASSAY_ABI
