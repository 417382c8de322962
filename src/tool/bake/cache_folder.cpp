#include "bake/cache_folder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <functional>

#include "core/error.h"
#include "core/hash.h"
#include "core/version.h"
#include "format/xxh3.h"
#include "io/native.h"
#include "io/output.h"

namespace vegbake::impl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t versions_kept = 3;
constexpr std::chrono::hours longest_unused{30 * 24};

struct CacheName {
    std::uint64_t place = 0;  ///< Equal for the versions of one piece of one world.
    std::uint64_t key = 0;

    [[nodiscard]] std::string text() const { return fmt::format("{:016x}-{:016x}.vegcache", place, key); }
};

using Seal = std::array<std::uint8_t, 8>;

Seal seal_of(std::span<const std::uint8_t> bytes, std::uint64_t key) {
    return std::bit_cast<Seal>(XXH3_64bits_withSeed(bytes.data(), bytes.size(), key));
}

/// Zero where there is no such number.
std::uint64_t hex_at(std::string_view text, std::size_t at) {
    const std::string_view digits = text.substr(std::min(at, text.size()), 16);
    std::uint64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    return number;
}

std::optional<CacheName> parse_cache_name(const std::string& text) {
    const CacheName name{hex_at(text, 0), hex_at(text, 17)};
    return name.text() == text ? std::optional(name) : std::nullopt;
}

/// What an AtomicFile leaves when its process is killed outright.
bool is_left_by_a_kill(const std::string& text) {
    return text == fmt::format(".vegbake-{:016x}.tmp", hex_at(text, 9));
}

}  // namespace

CacheFolder::CacheFolder(std::string path, const std::string& rule_file) : path_(std::move(path)) {
    if (path_.empty()) throw input_error("--cache needs a folder's name");
    const fs::path folder = native::from_utf8(path_);
    std::error_code failure, ignored;
    fs::create_directories(folder, failure);
    if (!fs::is_directory(folder, ignored)) {
        throw output_error("cannot keep a cache in {}: {}; give --cache another folder", path_,
                           fs::exists(folder, ignored) ? "it is a file" : failure.message());
    }
    world_ = derive(0, path_seen_from(path_of("square"), rule_file));
    for (std::string& text : DiskFiles().list(path_)) {
        const std::optional<CacheName> name = parse_cache_name(text);
        if (!name) continue;
        names_[name->key] = std::move(text);
        versions_.emplace(name->place, name->key);
    }
}

std::optional<std::string> CacheFolder::name_of(std::uint64_t key) const {
    const std::lock_guard lock(naming_);
    const auto name = names_.find(key);
    return name == names_.end() ? std::nullopt : std::optional(name->second);
}

std::optional<Bytes> CacheFolder::read(std::uint64_t key, DiskFiles::Access access) const {
    const std::optional<std::string> name = name_of(key);
    if (!name) return std::nullopt;
    Bytes file;
    try {
        file = native::load(native::from_utf8(path_of(*name)), access == DiskFiles::Access::map,
                            native::Writers::none);
    } catch (const std::system_error&) {
        return std::nullopt;
    }
    if (file.view.size() < sizeof(Seal)) return std::nullopt;
    const std::span<const std::uint8_t> content = file.view.first(file.view.size() - sizeof(Seal));
    const Seal seal = seal_of(content, key);
    if (!std::equal(seal.begin(), seal.end(), file.view.end() - sizeof(Seal))) return std::nullopt;
    touch(*name);
    return Bytes{content, file.owner};
}

void CacheFolder::mark_used(std::uint64_t key) const {
    if (const std::optional<std::string> name = name_of(key)) touch(*name);
}

void CacheFolder::touch(const std::string& name) const {
    const fs::path marked = native::from_utf8(path_of(name));
    const bool is_only_version = versions_.count(hex_at(name, 0)) == 1;
    std::error_code ignored;  // A cache that is only readable still serves.
    const fs::file_time_type now = fs::file_time_type::clock::now();
    // Marking it costs more than reading it, and for an only version the hour is near enough.
    if (!is_only_version || fs::last_write_time(marked, ignored) < now - std::chrono::hours(1))
        fs::last_write_time(marked, now, ignored);
}

std::optional<Bytes> CacheFolder::read_latest(std::uint64_t place) const {
    std::optional<std::pair<fs::file_time_type, std::uint64_t>> latest;
    for (auto [version, end] = versions_.equal_range(derive(world_, place)); version != end; ++version) {
        const CacheName name{version->first, version->second};
        std::error_code gone;
        const std::pair used(fs::last_write_time(native::from_utf8(path_of(name.text())), gone), name.key);
        if (!gone && latest < used) latest = used;
    }
    return latest ? read(latest->second) : std::nullopt;
}

void CacheFolder::store(std::uint64_t key, std::uint64_t place, std::span<const std::uint8_t> bytes) {
    grown_ = true;
    std::unique_lock lock(naming_);
    const auto [name, added] = names_.try_emplace(key, CacheName{derive(world_, place), key}.text());
    const std::string path = path_of(name->second);
    lock.unlock();
    // What had the name is damaged, and may be read-only or a link as well.
    if (!added) native::remove_file(native::from_utf8(path).c_str());
    try {
        AtomicFile file(path);
        file.write(bytes);
        file.write(seal_of(bytes, key));
        file.commit();
    } catch (const Error& error) {
        throw output_error("{}; give --cache another folder, or bake without it", error.what());
    }
}

Bytes CacheFolder::pixels_of(const std::string& path, std::span<const std::uint8_t> packed, std::size_t size,
                             const std::function<Bytes()>& decode) {
    const std::uint64_t key = XXH3_64bits_withSeed(packed.data(), packed.size(), derive(size, version()));
    if (std::optional<Bytes> kept = read(key, DiskFiles::Access::map); kept && kept->view.size() == size) {
        // No file here is ever written over, so with an owner of its own it is not copied as a user's map is.
        return {kept->view, std::make_shared<const Bytes>(*kept)};
    }
    Bytes pixels = decode();
    store(key, derive(0, path_seen_from(path_of("square"), path)), pixels.view);
    return pixels;
}

void CacheFolder::prune() const {
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - longest_unused;
    std::map<std::uint64_t, std::vector<std::pair<fs::file_time_type, fs::path>>> by_place;
    for (const std::string& text : DiskFiles().list(path_)) {
        const std::optional<CacheName> name = parse_cache_name(text);
        if (!name && !is_left_by_a_kill(text)) continue;
        const fs::path file = native::from_utf8(path_of(text));
        std::error_code failure;
        const fs::file_time_type used = fs::last_write_time(file, failure);
        if (failure) continue;
        if (used < oldest) {
            native::remove_file(file.c_str());
        } else if (name) {
            by_place[name->place].emplace_back(used, file);
        }
    }
    for (auto& [place, versions] : by_place) {
        std::sort(versions.begin(), versions.end(), std::greater());
        for (std::size_t i = versions_kept; i < versions.size(); ++i)
            native::remove_file(versions[i].second.c_str());
    }
}

}  // namespace vegbake::impl
