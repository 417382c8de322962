#include "io/files.h"

#include <algorithm>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "io/native.h"

namespace vegbake::impl {
namespace {

std::string with_slashes(std::string_view path) {
    std::string text(path);
    std::replace(text.begin(), text.end(), '\\', '/');
    return text;
}

/// A path as the system was given it, where a backslash separates names on Windows alone.
std::string with_system_slashes(std::string_view path) {
    return native::Path::preferred_separator == '/' ? std::string(path) : with_slashes(path);
}

/// Up to and with the last slash.
std::string folder_part(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

bool is_rooted(std::string_view path) {
    return path.starts_with('/') || (path.size() > 2 && path[1] == ':' && path[2] == '/');
}

/// One spelling for all the ways to name a file in memory, where there are no links.
std::string memory_key(const std::string& path) {
    const native::Path normal = native::from_utf8(with_slashes(path)).lexically_normal();
    return normal == "." ? "" : with_slashes(native::to_utf8(normal));
}

/// `path` with each name in the case that its folder has it in, where the folder has it at all.
std::string in_actual_case(const Files& files, const std::string& path) {
    std::string actual;
    for (std::size_t start = 0; start < path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        std::string name = path.substr(start, end - start);
        const std::vector<std::string> names = files.list(actual);
        if (!std::binary_search(names.begin(), names.end(), name)) {
            const auto twin = std::find_if(names.begin(), names.end(), [&](const std::string& other) {
                return lower_case(other) == lower_case(name);
            });
            if (twin != names.end()) name = *twin;
        }
        actual += name;
        actual += path.substr(end, 1);
        start = end + 1;
    }
    return actual;
}

}  // namespace

Bytes Files::read(const std::string& path) const {
    if (std::optional<Bytes> bytes = find(path)) return *bytes;
    if (path.empty()) throw input_error("a file's name is empty");
    const std::string typed = with_system_slashes(path);
    const std::string actual = in_actual_case(*this, typed);
    if (actual != typed && stamp(actual)) {
        throw input_error("{}: no such file; did you mean \"{}\", which differs only by case?", path, actual);
    }
    const std::string folder = folder_part(typed);
    const std::string name = typed.substr(folder.size());
    std::vector<std::string> others = list(folder);
    std::erase(others, name);  // A link that leads nowhere is listed.
    throw input_error("{}: no such file{}", path, did_you_mean(name, others));
}

std::optional<Bytes> DiskFiles::find(const std::string& path) const {
    using Type = std::filesystem::file_type;
    if (path.find('\0') != std::string::npos) return std::nullopt;
    const native::Path file = native::from_utf8(path);
    std::error_code failure;
    const Type type = std::filesystem::status(file, failure).type();
    if (type == Type::not_found) return std::nullopt;
    if (type == Type::directory) throw input_error("{}: is a folder; name a file in it", path);
    if (!failure && type != Type::regular) {
        throw input_error("{}: is a pipe or a device; save its content to a file first", path);
    }
    try {
        return native::load(file, access_ == Access::map, native::Writers::await);
    } catch (const std::system_error& error) {
        throw input_error("{}: cannot be read: {}", path, error.code().message());
    }
}

std::vector<std::string> DiskFiles::list(const std::string& folder) const {
    std::vector<std::string> names;
    std::error_code failure;
    std::filesystem::directory_iterator entry(native::from_utf8(folder.empty() ? "." : folder), failure);
    for (; !failure && entry != std::filesystem::directory_iterator(); entry.increment(failure)) {
        names.push_back(native::to_utf8(entry->path().filename()));
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::optional<std::uint64_t> DiskFiles::stamp(const std::string& path) const {
    return native::stamp(native::from_utf8(path));
}

void MemoryFiles::add(const std::string& path, Bytes content) {
    const std::uint64_t stamp = std::hash<std::string_view>()(content.text());
    files_[memory_key(path)] = {std::move(content), stamp};
}

std::optional<Bytes> MemoryFiles::find(const std::string& path) const {
    const auto file = files_.find(memory_key(path));
    if (file == files_.end()) return std::nullopt;
    return file->second.content;
}

std::vector<std::string> MemoryFiles::list(const std::string& folder) const {
    std::string prefix = memory_key(folder);
    if (!prefix.empty() && !prefix.ends_with('/')) prefix += '/';
    std::vector<std::string> names;
    for (auto file = files_.lower_bound(prefix); file != files_.end(); ++file) {
        const std::string& path = file->first;
        if (!path.starts_with(prefix)) break;
        const std::size_t end = std::min(path.find('/', prefix.size()), path.size());
        if (end > prefix.size()) names.push_back(path.substr(prefix.size(), end - prefix.size()));
    }
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::optional<std::uint64_t> MemoryFiles::stamp(const std::string& path) const {
    const auto file = files_.find(memory_key(path));
    if (file == files_.end()) return std::nullopt;
    return file->second.stamp;
}

std::string path_beside(std::string_view naming_file, std::string_view name) {
    std::string path = with_slashes(name);
    if (is_rooted(path)) return path;
    while (path.starts_with("./")) path.erase(0, path.find_first_not_of('/', 1));
    return folder_part(with_system_slashes(naming_file)) + path;
}

std::string path_seen_from(const std::string& naming_file, const std::string& path) {
    std::error_code failure;
    const native::Path folder =
        std::filesystem::absolute(native::from_utf8(naming_file), failure).parent_path();
    const native::Path whole = std::filesystem::absolute(native::from_utf8(path), failure);
    const native::Path name = std::filesystem::proximate(whole, folder, failure);
    return with_slashes(failure ? path : native::to_utf8(name));
}

std::string extension_of(std::string_view path) {
    const std::size_t last = path.find_last_of("./\\");
    return last != std::string_view::npos && path[last] == '.' ? lower_case(path.substr(last + 1)) : "";
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code failure;
    if (std::filesystem::equivalent(native::from_utf8(a), native::from_utf8(b), failure)) return true;
    const auto resolved = [&](const std::string& path) {
        const native::Path whole = std::filesystem::absolute(native::from_utf8(path), failure);
        const native::Path real = std::filesystem::weakly_canonical(whole, failure);
        return failure ? native::from_utf8(path).lexically_normal() : real;
    };
    return resolved(a) == resolved(b);
}

}  // namespace vegbake::impl
