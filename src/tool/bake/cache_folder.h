// The folder behind --cache. Any number of bakes may share it without a lock: a file is named for
// its content's key, ends in a checksum that is seeded with that, arrives by a rename, and may vanish at any
// moment.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "io/files.h"

namespace vegbake::impl {

/// Thread-safe.
class CacheFolder {
public:
    /// Makes the folder if need be, or throws an output Error. `rule_file` tells the versions of one
    /// world from other worlds.
    CacheFolder(std::string path, const std::string& rule_file);

    /// Marks the file as used. Nothing if it is gone, unreadable or damaged.
    [[nodiscard]] std::optional<Bytes> read(std::uint64_t key,
                                            DiskFiles::Access access = DiskFiles::Access::copy) const;

    /// Whether there is a file to `read`, which may yet prove damaged.
    [[nodiscard]] bool has(std::uint64_t key) const { return name_of(key).has_value(); }

    /// As `read` does, without reading it.
    void mark_used(std::uint64_t key) const;

    /// The version of `place` that was used last, whatever its key.
    [[nodiscard]] std::optional<Bytes> read_latest(std::uint64_t place) const;

    /// Keeps one more version of what `place` stands for, or throws an output Error.
    void store(std::uint64_t key, std::uint64_t place, std::span<const std::uint8_t> bytes);

    /// Serves as a PixelCache. Its pixels may be a view of a file in the folder.
    Bytes pixels_of(const std::string& path, std::span<const std::uint8_t> packed, std::size_t size,
                    const std::function<Bytes()>& decode);

    /// Removes all but the last few used versions of each place, and whatever has long been
    /// unused. It touches only files with names of the cache's own making.
    void prune() const;
    void prune_if_grown() const {
        if (grown_) prune();
    }

private:
    [[nodiscard]] std::string path_of(const std::string& name) const { return path_ + "/" + name; }
    [[nodiscard]] std::optional<std::string> name_of(std::uint64_t key) const;
    void touch(const std::string& name) const;

    std::string path_;
    std::uint64_t world_ = 0;
    std::atomic<bool> grown_ = false;  ///< Whether anything has been stored.
    mutable std::mutex naming_;
    std::map<std::uint64_t, std::string> names_;            ///< By key.
    std::multimap<std::uint64_t, std::uint64_t> versions_;  ///< The keys that each place had at the start.
};

}  // namespace vegbake::impl
