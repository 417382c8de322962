#ifdef _WIN32

#include <windows.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <vector>

#include "core/hash.h"
#include "io/files.h"
#include "io/native.h"

namespace vegbake::impl {
namespace {

constexpr std::size_t largest_transfer = std::size_t{1} << 30;
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

[[noreturn]] void throw_last_error() {
    const DWORD code = GetLastError();
    if (code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL) {
        throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
    }
    throw std::system_error(static_cast<int>(code), std::system_category());
}

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null on failure.
OwnedHandle open_handle(const native::Path& path, DWORD access, DWORD disposition) {
    HANDLE file = CreateFileW(path.c_str(), access, share_all, nullptr, disposition, 0, nullptr);
    return {file == INVALID_HANDLE_VALUE ? nullptr : file, &CloseHandle};
}

std::uint64_t join_halves(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

struct ViewCloser {
    void operator()(void* view) const { UnmapViewOfFile(view); }
};

Bytes copy_content(HANDLE file, std::size_t size) {
    std::vector<std::uint8_t> content(size);
    std::size_t done = 0;
    while (done < size) {
        DWORD got = 0;
        const auto wanted = static_cast<DWORD>(std::min(size - done, largest_transfer));
        if (!ReadFile(file, content.data() + done, wanted, &got, nullptr)) throw_last_error();
        if (got == 0) break;
        done += got;
    }
    content.resize(done);
    return own_bytes(std::move(content));
}

std::atomic<void (*)()> act_on_signal{nullptr};

BOOL WINAPI end_by_console_event(DWORD /*event*/) {
    act_on_signal.load()();
    return FALSE;  // The next handler ends the process.
}

}  // namespace

bool is_mapped(const std::shared_ptr<const void>& owner) {
    return std::get_deleter<ViewCloser>(owner) != nullptr;
}

// Windows trims a process's mapped pages by itself.
void release_pages(const Bytes& /*bytes*/, std::size_t /*offset*/, std::size_t /*size*/) {}

namespace native {

Path from_utf8(const std::string& path) {
    const auto size = static_cast<int>(path.size());
    std::wstring wide(path.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, path.data(), size, wide.data(), size));
    return wide;
}

std::string to_utf8(const Path& path) {
    const std::wstring& wide = path.native();
    std::string text(3 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

Bytes load(const Path& path, bool map, Writers /*writers*/) {
    const OwnedHandle file = open_handle(path, GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER length{};
    if (!file || !GetFileSizeEx(file.get(), &length)) throw_last_error();
    const auto size = static_cast<std::size_t>(length.QuadPart);
    // Nobody can save over a mapped file, so only the largest are mapped.
    constexpr std::size_t smallest_worth_mapping = 1 << 24;
    if (map && size >= smallest_worth_mapping) {
        const OwnedHandle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr),
                                  &CloseHandle);
        if (void* start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0) : nullptr) {
            return {{static_cast<const std::uint8_t*>(start), size},
                    std::shared_ptr<void>(start, ViewCloser())};
        }
    }
    return copy_content(file.get(), size);
}

std::optional<std::uint64_t> stamp(const Path& path) {
    const OwnedHandle file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!file || !GetFileInformationByHandle(file.get(), &facts)) return std::nullopt;
    const std::uint64_t hash = derive(join_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
                                      join_halves(facts.nFileSizeHigh, facts.nFileSizeLow));
    const FILETIME written = facts.ftLastWriteTime;
    return derive(hash, join_halves(written.dwHighDateTime, written.dwLowDateTime));
}

Handle create_new(const Path& path) {
    OwnedHandle file = open_handle(path, GENERIC_WRITE, CREATE_NEW);
    if (!file) throw_last_error();
    return reinterpret_cast<Handle>(file.release());
}

std::optional<Handle> open_if_stream(const Path& path) {
    OwnedHandle file = open_handle(path, GENERIC_WRITE, OPEN_EXISTING);
    if (!file || GetFileType(file.get()) == FILE_TYPE_DISK) return std::nullopt;
    return reinterpret_cast<Handle>(file.release());
}

bool is_read_only(const Path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
}

void write_all(Handle file, std::span<const std::uint8_t> bytes) {
    while (!bytes.empty()) {
        DWORD done = 0;
        const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
        if (!WriteFile(reinterpret_cast<HANDLE>(file), bytes.data(), wanted, &done, nullptr)) {
            throw_last_error();
        }
        bytes = bytes.subspan(done);
    }
}

bool close_file(Handle file) noexcept {
    return CloseHandle(reinterpret_cast<HANDLE>(file)) != 0;
}

void replace(const Path& from, const Path& to) {
    // Virus scanners and indexers hold a new file open for a moment.
    for (int attempt = 0; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); ++attempt) {
        const DWORD code = GetLastError();
        const bool held = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
        if (!held || attempt == 40) throw_last_error();
        Sleep(50);
    }
}

void remove_file(const wchar_t* path) noexcept {
    DeleteFileW(path);
}

void before_ending_signal(void (*last_act)()) {
    act_on_signal = last_act;
    SetConsoleCtrlHandler(end_by_console_event, TRUE);
}

std::uint64_t process_id() {
    return GetCurrentProcessId();
}

}  // namespace native
}  // namespace vegbake::impl

#endif
