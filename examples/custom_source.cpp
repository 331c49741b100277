/// A tensor source of your own: here, 4-bit weights in blocks that share a scale, decoded as assay asks for them.
#include <assay/tensor/compare.hpp>

#include <array>
#include <cstdint>
#include <iostream>
#include <span>
#include <vector>

struct quantised_weights {
    struct block {
        float scale;
        std::array<std::uint8_t, 2> nibbles;  // Four weights, each from -8 to 7.
    };

    using value_type = float;

    std::vector<block> blocks;

    [[nodiscard]] assay::extents shape() const { return {std::ssize(blocks), 4}; }

    void read(std::uint64_t position, std::span<float> values) const {
        for (float& value : values) {
            const block& holder = blocks[position / 4];
            const int nibble = holder.nibbles[position % 4 / 2] >> (position % 2 * 4) & 0xF;
            value = holder.scale * static_cast<float>(nibble - 8);
            ++position;
        }
    }
};

int main() {
    const quantised_weights weights{{{0.5F, {0x98, 0xF0}}, {2.0F, {0x7A, 0x88}}}};
    const std::vector<float> original{0, 0.5F, -4, 3.5F, 4, -2, 0, 0};
    const assay::comparison result = assay::compare(weights, assay::tensor_view(original, {2, 4}));
    std::cout << result << '\n';
    return result.passed ? 0 : 1;
}
