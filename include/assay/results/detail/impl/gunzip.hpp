/// The body of results/gunzip.hpp. Opt-in: link assay::zip.
#pragma once

#include <assay/core/error.hpp>
#include <assay/results/gunzip.hpp>

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

ASSAY_API byte_reader gunzip(byte_reader compressed, const std::string& name) {
    struct inflater : z_stream {
        std::vector<char> input = std::vector<char>(std::size_t{1} << 16);
        bool between_members = false;

        inflater() : z_stream() {}
        inflater(const inflater&) = delete;
        inflater& operator=(const inflater&) = delete;
        ~inflater() { inflateEnd(this); }
    };
    constexpr int gzip_window = 16 + MAX_WBITS;
    const auto stream = std::make_shared<inflater>();
    if (inflateInit2(stream.get(), gzip_window) != Z_OK) throw error({name}, "cannot start to decompress");
    return [stream, source = std::move(compressed), name](char* into, std::size_t size) {
        std::size_t done = 0;
        while (done < size) {
            if (stream->avail_in == 0) {
                stream->next_in = reinterpret_cast<Bytef*>(stream->input.data());
                stream->avail_in = static_cast<uInt>(source(stream->input.data(), stream->input.size()));
            }
            if (stream->avail_in == 0 && stream->between_members) break;
            stream->next_out = reinterpret_cast<Bytef*>(into + done);
            stream->avail_out = static_cast<uInt>((std::min)(size - done, std::size_t{1} << 30));
            const int status = inflate(stream.get(), Z_NO_FLUSH);
            done = static_cast<std::size_t>(reinterpret_cast<char*>(stream->next_out) - into);
            stream->between_members = status == Z_STREAM_END;
            if (status == Z_STREAM_END) inflateReset(stream.get());
            if (status == Z_BUF_ERROR) throw error({name}, "the compressed data ends early; the file may be cut short");
            if (status != Z_OK && status != Z_STREAM_END) throw error({name}, "the compressed data is damaged");
        }
        return done;
    };
}

}  // namespace assay::inline ASSAY_ABI
