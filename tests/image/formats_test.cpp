#include "image/decode.h"
#include "image/exr_header.h"
#include "image/write.h"
#include "reading.h"

namespace vegbake::test {
namespace {

const std::vector<Fixture>& fixtures() {
    static const std::vector<Fixture> all = all_fixtures();
    return all;
}

Fixture fixture(const std::string& name) {
    return *std::find_if(fixtures().begin(), fixtures().end(),
                         [&](const Fixture& one) { return one.name == name; });
}

/// "exact", or the first fault in any channel.
std::string read_as(const Fixture& original, const std::string& name, const std::string& content) {
    for (int channel = 0; channel < std::ssize(original.channels); ++channel) {
        ImageSource source = unscaled(name, original.channels[channel]);
        if (original.name == "scaled.tif") source = as_heights(name);
        std::string verdict =
            compared(map_of(source, content), original.width, original.height, original.truth, channel);
        if (verdict != "exact") return verdict;
    }
    return "exact";
}

bool is_exact_or_refused(const Fixture& original, const std::string& content) {
    const std::string verdict = read_as(original, original.name, content);
    return verdict == "exact" || verdict.starts_with(original.name + ": ");
}

std::string png_claiming(std::uint32_t width, std::uint32_t height) {
    std::string header;
    put_big(header, width, 4);
    put_big(header, height, 4);
    put_big(header, 0x1006000000, 5);
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", zlib_by_stb("few")) +
           png_chunk("IEND", "");
}

TEST_CASE("every kind of file is read exactly") {
    for (const Fixture& one : fixtures()) {
        INFO(one.name);
        CHECK(read_as(one, one.name, one.content) == "exact");
    }
}

TEST_CASE("a signature counts for more than the name") {
    for (const Fixture& one : fixtures()) {
        INFO(one.name);
        CHECK(read_as(one, one.name.ends_with(".tga") ? "MAP.TGA" : "map.dat", one.content) == "exact");
    }
    const Fixture png = fixture("kind0_16.png");
    CHECK(read_as(png, "height.r16", png.content) == "exact");
}

TEST_CASE("a file cut short is refused or still exact") {
    for (const Fixture& one : fixtures()) {
        // Nothing marks the end of an ASCII grid, so a cut within its last number cannot be seen.
        const std::size_t size = one.name == "grid.asc" ? one.content.rfind('\n') : one.content.size();
        int misread = 0;
        for (std::size_t length = 0; length<size; length += length + 200> size ? 1 : 1 + length / 50) {
            misread += is_exact_or_refused(one, one.content.substr(0, length)) ? 0 : 1;
        }
        INFO(one.name);
        CHECK(misread == 0);
    }
}

TEST_CASE("no changed byte of a PNG passes unnoticed") {
    const Fixture png = fixture("kind2_8.png");
    for (std::size_t at = 8; at < png.content.size(); ++at) {
        std::string content = png.content;
        content[at] ^= 4;
        CHECK_THAT(refusal(map_of(unscaled("a.png", "r"), content)), has_text("a.png: is a damaged PNG"));
    }
}

#if VEGBAKE_HAS_LIBDEFLATE
TEST_CASE("a wrong zlib checksum is refused under a right chunk checksum") {
    const std::string whole = make_png({1, 1}, hillside(8));
    std::string packed = zlib_by_stb({0, 7});
    const auto with_pixels = [&] {
        return whole.substr(0, 33) + png_chunk("IDAT", packed) + png_chunk("IEND", "");
    };
    CHECK(map_of(unscaled("a.png"), with_pixels()).raster.at(0, 0) == 7);
    packed.back() ^= 1;
    CHECK_THAT(refusal(map_of(unscaled("a.png"), with_pixels())), has_text("do not decompress"));
}
#endif

TEST_CASE("an interlaced PNG is read however much its passes add to its rows") {
    for (const int width : {1, 2, 5, 8, 9}) {
        INFO(width);
        const Truth stripes = [](int x, int z, int) { return (x + z / 3) % 2; };
        const std::string png = make_png({width, 20'000, 1, 0, true}, stripes);
        CHECK(compared(map_of(unscaled("a.png"), png), width, 20'000,
                       [&](int x, int z, int) { return 255 * stripes(x, z, 0); }) == "exact");
    }
}

TEST_CASE("a huge PNG, which another library decodes, is read alike") {
    const int depth = GENERATE(1, 16), side = depth == 1 ? 16'400 : 11'600;
    std::string header, rows(std::size_t{1} * (1 + side * depth / 8) * side, '\0');
    put_big(header, side, 4);
    put_big(header, side, 4);
    put_big(header, static_cast<std::uint64_t>(depth) << 32, 5);
    rows[depth == 1 ? 1 : 3] = '\x40';
    rows.back() = 1;
    const auto read = [&](const std::string& packed) {
        return map_of(unscaled("a.png"), "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) +
                                             png_chunk("IDAT", packed) + png_chunk("IEND", ""));
    };
    const std::string packed = zlib_by_stb(rows);
    CHECK(refusal(read(packed.substr(0, packed.size() / 2))).find("damaged") != std::string::npos);
    const MapResult map = read(packed);
    REQUIRE(refusal(map) == "it was read");
    CHECK(map.raster.at(0, 0) == 0);
    CHECK(map.raster.at(1, 0) == (depth == 1 ? 255 : 0x4000));
    CHECK(map.raster.at(side - 2, side - 1) == 0);
    CHECK(map.raster.at(side - 1, side - 1) == (depth == 1 ? 255 : 1));
}

#if VEGBAKE_HAS_OPENEXR
TEST_CASE("a PIZ block whose codes are destroyed is refused, and not read as zeros") {
    std::string content = fixture("codec4_type2.exr").content;
    const impl::ByteView file(reinterpret_cast<const std::uint8_t*>(content.data()), content.size());
    const impl::ByteView block = impl::find_exr_block(file, impl::read_exr_parts(file)[0], 0, 0);
    content.replace(block.last(40).data() - file.data(), 40, 40, '\0');
    CHECK_THAT(refusal(map_of(unscaled("a.exr", "height"), content)), has_text("do not decompress"));
}
#endif

TEST_CASE("sizes past the limits are refused from the header") {
    CHECK_THAT(refusal(map_of({"a.png"}, png_claiming(70'000, 1))), has_text("limit is 65,537 a side"));
    CHECK_THAT(refusal(map_of({"a.png"}, png_claiming(0xffffffff, 0xffffffff))), has_text("too large"));
    CHECK_THAT(refusal(map_of({"a.png"}, png_claiming(30'000, 30'000))), has_text("7.20 GB once decoded"));
    CHECK_THAT(refusal(map_of({"a.png"}, png_claiming(20'000, 20'000))), has_text("too few pixels"));
    CHECK_THAT(refusal(map_of({"a.png"}, png_claiming(0, 4))), has_text("no pixels"));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols 60000 nrows 60000 1 2")), has_text("too large"));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols 30000 nrows 30000 1 2")), has_text("cut short"));
    CHECK_THAT(refusal(map_of({"a.pfm"}, "Pf 99999999999 2 -1 abcd")), has_text("too large"));
    CHECK_THAT(
        refusal(map_of({.path = "a.raw", .raw = impl::RawLayout{{{2'000'000'000, 2'000'000'000}}}}, "ab")),
        has_text("too large"));
}

TEST_CASE("a header that runs into zeros is refused without reading on") {
    const std::string zeros(100'000, '\0');
    CHECK_THAT(refusal(map_of({"a.jpg"}, "\xff\xd8\xff" + zeros)), has_text("header is not valid"));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols " + zeros)), has_text("no number follows ncols"));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols 2 nrows 1 " + std::string(402, '0'))), has_text("column 1"));
}

TEST_CASE("a header gives the size of every kind of image") {
    for (const Fixture& one : fixtures()) {
        INFO(one.name);
        Folder folder;
        folder.put(one.name, one.content);
        std::vector<std::string> touched;
        const impl::ImageSize size = impl::measure_image(impl::open_image(folder, one.name, {}, touched), {});
        CHECK(size.width == one.width);
        CHECK(size.height == one.height);
        CHECK(size.pixel_bytes >= 1);
    }
}

TEST_CASE("what is not read is refused with the way to save it") {
    CHECK_THAT(refusal(map_of({"a.dds"}, "DDS |...")),
               has_text("a.dds: is a DDS texture") && has_text("as PNG"));
    CHECK_THAT(refusal(map_of({"a.png"}, "version https://git-lfs.github.com/spec/v1\n")),
               has_text("git lfs pull"));
    CHECK_THAT(refusal(map_of({"a.pgm"}, "P2 1 1 255 7")), has_text("binary PGM or PNG"));
    CHECK_THAT(refusal(map_of({"a.png"}, "")), has_text("is empty"));
    CHECK_THAT(refusal(map_of({"a.bin"}, "abcd")), has_text("\"raw\""));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols 2 nrows 1 1 x")), has_text("row 1, column 2"));
    CHECK_THAT(refusal(map_of({"a.asc"}, "ncols 2 nrows 1 1 2 3")), has_text("more numbers"));

    std::string turned = fixture("blocks.jpg").content;
    turned.insert(2, std::string("\xff\xe1\0\x1e"
                                 "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0",
                                 32));
    CHECK_THAT(refusal(map_of({"a.jpg"}, turned)), has_text("turned or mirrored"));

    std::string layered = fixture("depth8.psd").content;
    layered.replace(34, 4, std::string("\0\0\0\6\0\0\0\2\xff\xff", 10));
    CHECK_THAT(refusal(map_of({"a.psd"}, layered)), has_text("with transparency") && has_text("flatten it"));
    std::string lossy = fixture("codec3_type1.exr").content;
    lossy[lossy.rfind("compression") + 16] = 10;
    CHECK_THAT(refusal(map_of({"a.exr"}, lossy)), has_text("HTJ2K") && has_text("save it with ZIP"));
#if !VEGBAKE_HAS_TIFF
    CHECK_THAT(refusal(map_of({"a.tif"}, std::string("II*\0", 4))), has_text("without libtiff"));
#endif
}

TEST_CASE("another decoder reads the PNG files that are written") {
    for (const int channels : {1, 3, 4}) {
        std::vector<std::uint16_t> wide(21 * 5 * channels);
        for (std::size_t at = 0; at < wide.size(); ++at) wide[at] = static_cast<std::uint16_t>(at * at * 389);
        const std::vector<std::uint8_t> narrow(wide.begin(), wide.end());
        const auto decoded = [](const std::vector<std::uint8_t>& file) {
            return decode_png_by_stb({file.begin(), file.end()}).samples;
        };
        CHECK(decoded(impl::encode_png({21, 5, channels}, wide)) == wide);
        CHECK(decoded(impl::encode_png({21, 5, channels}, narrow)) ==
              std::vector<std::uint16_t>(narrow.begin(), narrow.end()));
        const std::vector<std::uint8_t> file = impl::encode_png({21, 5, channels}, wide);
        CHECK(map_of(unscaled("a.png", "r"), {file.begin(), file.end()}).raster.at(1, 0) == wide[channels]);
    }
}

TEST_CASE("a written EXR keeps every float and hole") {
    const std::vector<float> pixels{0.1F, -7e20F, NAN, 3, 4, 1e-30F};
    const std::vector<std::uint8_t> grey = impl::encode_exr({3, 2, 1}, pixels),
                                    rgb = impl::encode_exr({1, 2, 3}, pixels);
    CHECK(compared(map_of({.path = "a.exr", .channel = "Y"}, {grey.begin(), grey.end()}), 3, 2,
                   [&](int x, int z, int) { return pixels[3 * z + x]; }) == "exact");
    CHECK(compared(map_of({.path = "a.exr", .channel = "r"}, {rgb.begin(), rgb.end()}), 1, 2,
                   [&](int, int z, int) { return pixels[3 * z]; }) == "exact");
}

}  // namespace
}  // namespace vegbake::test
