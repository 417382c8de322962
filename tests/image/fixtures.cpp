#include "fixtures.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace vegbake::test {
namespace {

constexpr int columns = 11, lines = 9;

std::vector<std::string> usual_names(int count) {
    std::vector<std::string> names{"r", "g", "b", "a"};
    if (count < 3) names = {"Y", "a"};
    names.resize(count);
    return names;
}

int png_channels(int kind) {
    return std::array{1, 0, 3, 1, 2, 0, 4}[kind];
}

/// As the PNG specification words them.
int png_prediction(int filter, int left, int up, int corner) {
    const int guess = left + up - corner;
    const int to_left = std::abs(guess - left), to_up = std::abs(guess - up),
              to_corner = std::abs(guess - corner);
    const int paeth = to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
    return std::array{0, left, up, (left + up) / 2, paeth}[filter];
}

std::string png_pass(const PngPlan& plan, const Truth& truth, std::array<int, 4> pass) {
    const auto [x0, z0, step_x, step_z] = pass;
    const std::size_t pixel = (plan.depth * png_channels(plan.kind) + 7) / 8;
    std::string rows;
    std::vector<int> above;
    for (int z = z0, filter = 0; z < plan.height && x0 < plan.width; z += step_z, filter = (filter + 1) % 5) {
        std::vector<int> row;
        int bits = 0;
        for (int x = x0; x < plan.width; x += step_x) {
            for (int channel = 0; channel < png_channels(plan.kind); ++channel) {
                const auto sample = static_cast<int>(truth(x, z, channel));
                for (int bit = plan.depth - 1; bit >= 0; --bit, ++bits) {
                    if (bits % 8 == 0) row.push_back(0);
                    row.back() |= (sample >> bit & 1) << (7 - bits % 8);
                }
            }
        }
        above.resize(row.size());
        rows += static_cast<char>(filter);
        for (std::size_t at = 0; at < row.size(); ++at) {
            const int left = at < pixel ? 0 : row[at - pixel], corner = at < pixel ? 0 : above[at - pixel];
            rows += static_cast<char>(row[at] - png_prediction(filter, left, above[at], corner));
        }
        above = row;
    }
    return rows;
}

void add_png_fixtures(std::vector<Fixture>& fixtures, bool interlaced) {
    std::string palette, opacity;
    for (int index = 0; index < 256; ++index) {
        for (int part = 1; part <= 4; ++part)
            (part < 4 ? palette : opacity) += static_cast<char>(index * part + 9);
    }
    for (const int kind : {0, 2, 3, 4, 6}) {
        for (const int depth : {1, 2, 4, 8, 16}) {
            if (kind == 3 ? depth == 16 : kind != 0 && depth < 8) continue;
            const Truth stored = hillside(depth);
            const std::string chunks = kind == 3 ? png_chunk("PLTE", palette.substr(0, 3 << depth)) +
                                                       png_chunk("tRNS", opacity.substr(0, 1 << depth))
                                                 : "";
            fixtures.push_back(
                {"kind" + std::to_string(kind) + (interlaced ? "_laced" : "_") + std::to_string(depth) +
                     ".png",
                 make_png({columns, lines, depth, kind, interlaced, chunks}, stored), columns, lines,
                 usual_names(kind == 3 ? 4 : png_channels(kind)), [=](int x, int z, int channel) {
                     if (kind == 3) return std::fmod(stored(x, z, 0) * (channel + 1) + 9, 256);
                     return stored(x, z, channel) * (depth < 8 ? 255.0 / ((1 << depth) - 1) : 1);
                 }});
        }
    }
}

/// `flags` has 32 for the top row first, and 16 for the right column first.
Fixture tga_fixture(int channels, bool packed, int flags) {
    std::string file{0, 0, static_cast<char>((channels == 1 ? 3 : 2) + (packed ? 8 : 0))};
    file.resize(12);
    put_little(file, columns, 2);
    put_little(file, lines, 2);
    put_little(file, 8 * channels + 256 * flags, 2);
    for (int row = 0; row < lines; ++row) {
        if (packed) file += static_cast<char>(columns - 1);
        for (int at = 0; at < columns * channels; ++at) {
            const int x = (flags & 16) != 0 ? columns - 1 - at / channels : at / channels;
            const int channel = channels == 1 ? 0 : std::array{2, 1, 0, 3}[at % channels];
            put_little(file,
                       static_cast<int>(hillside(8)(x, (flags & 32) != 0 ? row : lines - 1 - row, channel)),
                       1);
        }
    }
    return {"flags" + std::to_string(flags + channels) + ".tga",
            file,
            columns,
            lines,
            usual_names(channels),
            hillside(8)};
}

Fixture psd_fixture(int channels, int depth, bool packed) {
    std::string file = "8BPS";
    for (const auto [number, size] : std::vector<std::array<int, 2>>{{1, 2},
                                                                     {0, 6},
                                                                     {channels, 2},
                                                                     {lines, 4},
                                                                     {columns, 4},
                                                                     {depth, 2},
                                                                     {channels < 3 ? 1 : 3, 2},
                                                                     {0, 4},
                                                                     {0, 4},
                                                                     {0, 4},
                                                                     {packed ? 1 : 0, 2}}) {
        put_big(file, number, size);
    }
    for (int row = 0; packed && row < channels * lines; ++row) put_big(file, columns * depth / 8 + 1, 2);
    for (int row = 0; row < channels * lines; ++row) {
        if (packed) put_big(file, columns * depth / 8 - 1, 1);
        file += make_raw(columns, 1, depth == 8 ? "u8" : "u16", true,
                         [&](int x, int, int) { return hillside(depth)(x, row % lines, row / lines); });
    }
    return {"depth" + std::to_string(depth) + ".psd",
            file,
            columns,
            lines,
            usual_names(channels),
            hillside(depth)};
}

void add_text_fixtures(std::vector<Fixture>& fixtures) {
    const Truth metres = [](int x, int z, int) { return hillside(16)(x, z, 0) / 4 - 300; };
    const Truth flipped = [=](int x, int z, int) { return metres(x, lines - 1 - z, 0); };
    const auto add = [&](const std::string& name, const std::string& content, const Truth& truth) {
        fixtures.push_back({name, content, columns, lines, {"Y"}, truth});
    };
    add("little.pfm", "Pf\n11 9\n-1.0\n" + make_raw(columns, lines, "f32", false, flipped), metres);
    add("big.pfm", "Pf 11 9 1\r\n" + make_raw(columns, lines, "f32", true, flipped), metres);
    add("wide.pgm", "P5\n# note\n11 9\n65535\n" + make_raw(columns, lines, "u16", true, hillside(16)),
        hillside(16));
    fixtures.push_back(
        {"color.ppm",
         "P6 11 9 255\n" + make_raw(3 * columns, lines, "u8", false,
                                    [](int x, int z, int) { return hillside(8)(x / 3, z, x % 3); }),
         columns, lines, usual_names(3), hillside(8)});
    std::string grid =
        "\xef\xbb\xbfNCOLS 11\r\nnrows 9\r\nxllcenter 5e6\r\nyllcenter 7\r\ncellsize 2,5\r\nNODATA_value "
        "-9999.9";
    for (int at = 0; at < columns * lines; ++at) {
        grid += at % 7 == 0 ? "\r\n" : "\t";
        grid += at == 4 ? "-9999,9" : at == 5 ? "NaN" : std::to_string(metres(at % columns, at / columns, 0));
    }
    add("grid.asc", grid,
        [=](int x, int z, int) { return z == 0 && (x == 4 || x == 5) ? NAN : metres(x, z, 0); });
}

}  // namespace

Truth hillside(int bits) {
    return [bits](int x, int z, int channel) {
        return static_cast<double>((37 * x + 101 * z + x * z % 5 + 59 * channel + 1000) %
                                   (std::int64_t{1} << bits));
    };
}

void put_little(std::string& bytes, std::uint64_t number, int size) {
    for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(number >> 8 * byte);
}

void put_big(std::string& bytes, std::uint64_t number, int size) {
    for (int byte = size - 1; byte >= 0; --byte) bytes += static_cast<char>(number >> 8 * byte);
}

std::string png_chunk(const std::string& type, const std::string& content) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : type + content) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc % 2 == 1 ? crc / 2 ^ 0xedb88320 : crc / 2;
    }
    std::string chunk;
    put_big(chunk, content.size(), 4);
    chunk += type + content;
    put_big(chunk, ~crc, 4);
    return chunk;
}

std::string make_png(const PngPlan& plan, const Truth& truth) {
    std::vector<std::array<int, 4>> passes{{0, 0, 1, 1}};
    if (plan.interlaced) {
        passes = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                  {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    }
    std::string header, rows;
    put_big(header, plan.width, 4);
    put_big(header, plan.height, 4);
    for (const int field : {plan.depth, plan.kind, 0, 0, plan.interlaced ? 1 : 0}) put_big(header, field, 1);
    for (const auto& pass : passes) rows += png_pass(plan, truth, pass);
    const std::string packed = zlib_by_stb(rows);
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + plan.extra_chunks +
           png_chunk("IDAT", packed.substr(0, 5)) + png_chunk("IDAT", packed.substr(5)) +
           png_chunk("IEND", "");
}

std::string make_raw(int width, int height, const std::string& type, bool big_endian, const Truth& truth) {
    const int size = std::stoi(type.substr(1)) / 8;
    std::string bytes;
    for (int at = 0; at < width * height; ++at) {
        const double value = truth(at % width, at / width, 0);
        const std::int64_t bits = type == "f32" ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                                : static_cast<std::int64_t>(value);
        (big_endian ? put_big : put_little)(bytes, bits, size);
    }
    return bytes;
}

std::vector<Fixture> all_fixtures() {
    std::vector<Fixture> fixtures = exr_fixtures();
    for (Fixture& tiff : tiff_fixtures()) fixtures.push_back(std::move(tiff));
    add_png_fixtures(fixtures, false);
    add_png_fixtures(fixtures, true);
    add_text_fixtures(fixtures);
    fixtures.insert(fixtures.end(),
                    {tga_fixture(1, false, 0), tga_fixture(3, true, 32), tga_fixture(4, true, 8),
                     tga_fixture(3, false, 48), psd_fixture(4, 8, true), psd_fixture(1, 16, false)});
    // JPEG keeps flat grey blocks exactly.
    const Truth blocks = [](int x, int z, int) { return (x < 8 ? 40 : 100) + (z < 8 ? 0 : 90); };
    fixtures.push_back({"blocks.jpg", jpeg_by_stb(16, 16, blocks), 16, 16, usual_names(3), blocks});
    return fixtures;
}

}  // namespace vegbake::test
