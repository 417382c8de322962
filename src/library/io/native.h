// What the rest of io/ needs from the operating system. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/bytes.h"

namespace vegbake::impl::native {

using Path = std::filesystem::path;

Path from_utf8(const std::string& path);
std::string to_utf8(const Path& path);

/// Whether to wait a while for a program that is writing a file, where the system can tell.
enum class Writers : std::uint8_t { await, none };

/// The content of a regular file, mapped into memory or copied.
Bytes load(const Path& path, bool map, Writers writers);

/// A hash of what the system knows of a file's identity, size and times.
std::optional<std::uint64_t> stamp(const Path& path);

/// A file open for writing.
using Handle = std::intptr_t;

/// Fails if the name is taken.
Handle create_new(const Path& path);

/// Opens the device or pipe at `path`. Nothing if there is a regular file, or nothing at all.
std::optional<Handle> open_if_stream(const Path& path);

/// Whether an existing file is protected from writing.
bool is_read_only(const Path& path);

void write_all(Handle file, std::span<const std::uint8_t> bytes);

/// False if writes that the system had put off have failed.
bool close_file(Handle file) noexcept;

/// Gives `from` the name `to` in one step.
void replace(const Path& from, const Path& to);

/// Safe in a signal handler.
void remove_file(const Path::value_type* path) noexcept;

/// Calls `last_act`, which must be safe in a signal handler, before a signal ends the process. A mapped
/// file that is cut short then ends it with a message and the status of bad input.
void before_ending_signal(void (*last_act)());

std::uint64_t process_id();

}  // namespace vegbake::impl::native
