// Small image files, made without the code under test.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace vegbake::test {

/// The value of a channel at a column and row.
using Truth = std::function<double(int x, int z, int channel)>;

struct Fixture {
    std::string name, content;
    int width = 0, height = 0;
    std::vector<std::string> channels;
    Truth truth;  ///< Of the samples, unscaled; NaN at a hole.
};

/// At least one of every kind that is read.
std::vector<Fixture> all_fixtures();

std::vector<Fixture> exr_fixtures();
std::vector<Fixture> tiff_fixtures();

/// A slope with some grain, wrapped to fit `bits`.
Truth hillside(int bits);

void put_little(std::string& bytes, std::uint64_t number, int size);
void put_big(std::string& bytes, std::uint64_t number, int size);

struct PngPlan {
    int width = 0, height = 0, depth = 8;
    int kind = 0;  ///< 0 grey, 2 RGB, 3 indexed, 4 grey and alpha, 6 RGBA.
    bool interlaced = false;
    std::string extra_chunks;
};

/// Rows take the five filters in turn.
std::string make_png(const PngPlan& plan, const Truth& truth);
std::string png_chunk(const std::string& type, const std::string& content);

/// `type` is one of u8, u16, i16, u32 and f32.
std::string make_raw(int width, int height, const std::string& type, bool big_endian, const Truth& truth);

struct Picture {
    int width = 0, height = 0, channels = 0;
    std::vector<std::uint16_t> samples;
    [[nodiscard]] Truth truth() const {
        return [*this](int x, int z, int channel) { return samples[(z * width + x) * channels + channel]; };
    }
};

/// By stb, at the file's own depth.
Picture decode_png_by_stb(const std::string& content);
std::string zlib_by_stb(const std::string& plain);
std::string jpeg_by_stb(int width, int height, const Truth& truth);

}  // namespace vegbake::test
