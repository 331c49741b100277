/// Computes a small network twice and saves every op's output: once plainly, and once with a tiled matrix kernel that
/// has a fault. Then `assay compare DIR/faulty DIR/reference` says where the runs part, and why.
#include <assay/tensor/npy.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

struct matrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values = std::vector<float>(rows * columns);

    float& at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
    [[nodiscard]] float at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
};

matrix plain_product(const matrix& a, const matrix& b) {
    matrix c{a.rows, b.columns};
    for (std::size_t i = 0; i < c.rows; ++i) {
        for (std::size_t j = 0; j < c.columns; ++j) {
            for (std::size_t k = 0; k < a.columns; ++k) c.at(i, j) += a.at(i, k) * b.at(k, j);
        }
    }
    return c;
}

/// It sums in another order, which is harmless. The fault: columns past the last whole tile are never written.
matrix tiled_product(const matrix& a, const matrix& b) {
    constexpr std::size_t tile = 16;
    matrix c{a.rows, b.columns};
    for (std::size_t first = 0; first + tile <= c.columns; first += tile) {
        for (std::size_t i = 0; i < c.rows; ++i) {
            for (std::size_t k = a.columns; k-- > 0;) {
                for (std::size_t j = first; j < first + tile; ++j) c.at(i, j) += a.at(i, k) * b.at(k, j);
            }
        }
    }
    return c;
}

void run_network(matrix (*product)(const matrix&, const matrix&), const std::filesystem::path& folder) {
    std::mt19937 random(7);
    const auto random_matrix = [&](std::size_t rows, std::size_t columns) {
        std::normal_distribution<float> normal(0, 1 / std::sqrt(static_cast<float>(rows)));
        matrix made{rows, columns};
        std::generate(made.values.begin(), made.values.end(), [&] { return normal(random); });
        return made;
    };
    int saved = 10;
    const auto save = [&](const std::string& name, const matrix& output) {
        const assay::tensor_view view(output.values, {output.rows, output.columns});
        assay::write_npy(view, folder / (std::to_string(saved++) + "." + name + ".npy"));
    };

    std::filesystem::create_directories(folder);
    matrix state = random_matrix(24, 32);
    save("input", state);
    int block = 0;
    for (const std::size_t width : {64U, 128U, 72U, 64U}) {
        const std::string name = "block" + std::to_string(block++);
        matrix hidden = product(state, random_matrix(state.columns, width));
        save(name + ".up", hidden);
        for (float& number : hidden.values) number = std::tanh(number);
        save(name + ".tanh", hidden);
        const matrix update = product(hidden, random_matrix(width, state.columns));
        for (std::size_t i = 0; i < state.values.size(); ++i) state.values[i] += update.values[i];
        save(name + ".add", state);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    try {
        run_network(plain_product, folder / "reference");
        run_network(tiled_product, folder / "faulty");
    } catch (const std::exception& problem) {
        std::cerr << problem.what() << '\n';
        return 2;
    }
}
