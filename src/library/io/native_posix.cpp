#ifndef _WIN32

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/hash.h"
#include "io/files.h"
#include "io/native.h"

namespace vegbake::impl {
namespace {

/// Some systems refuse a read or write of 2 GiB.
constexpr std::size_t largest_transfer = std::size_t{1} << 30;

[[noreturn]] void throw_errno() {
    throw std::system_error(errno, std::generic_category());
}

struct Descriptor {
    int number;
    ~Descriptor() {
        if (number >= 0) ::close(number);
    }
};

/// Where the handler of SIGBUS finds a mapped file's name. It can take no lock, so notes are reused but
/// never freed.
struct MappingNote {
    std::atomic<bool> taken{true};
    std::atomic<std::uintptr_t> start{0}, end{0};
    std::string path;
    MappingNote* next = nullptr;
};

std::atomic<MappingNote*> first_mapping{nullptr};

MappingNote* note_mapping(const void* start, std::size_t size, const std::string& path) {
    MappingNote* note = first_mapping;
    while (note != nullptr && note->taken.exchange(true)) note = note->next;
    if (note == nullptr) {
        note = new MappingNote{.next = first_mapping};
        while (!first_mapping.compare_exchange_weak(note->next, note)) {
        }
    }
    note->path = path;
    note->start = reinterpret_cast<std::uintptr_t>(start);
    note->end = note->start + size;
    return note;
}

struct Unmapper {
    std::size_t size;
    MappingNote* note;
    void operator()(void* start) const {
        note->end = 0;
        note->taken = false;
        ::munmap(start, size);
    }
};

/// A copy over a file takes a while, and its times need not show that it is still under way. Linux
/// refuses a lease on a file that someone has open for writing. One who keeps it open and writes nothing
/// is not waited for.
void wait_for_writer([[maybe_unused]] int file) {
#ifdef F_SETLEASE
    constexpr std::time_t quiet_seconds = 2;
    for (int attempt = 0; attempt < 1000; ++attempt) {
        struct stat facts {};
        if (::fstat(file, &facts) != 0 || std::abs(std::time(nullptr) - facts.st_ctime) > quiet_seconds)
            return;
        ::fcntl(file, F_SETSIG, SIGURG);  // A lease that is broken must not end the process.
        if (::fcntl(file, F_SETLEASE, F_RDLCK) == 0) {
            ::fcntl(file, F_SETLEASE, F_UNLCK);
            return;
        }
        if (errno != EAGAIN) return;
        ::usleep(10'000);
    }
#endif
}

Bytes copy_content(int file, std::size_t size) {
    std::vector<std::uint8_t> content(size);
    std::size_t done = 0;
    while (done < size) {
        const ssize_t got = ::read(file, content.data() + done, std::min(size - done, largest_transfer));
        if (got == 0) break;
        if (got < 0 && errno != EINTR) throw_errno();
        if (got > 0) done += static_cast<std::size_t>(got);
    }
    content.resize(done);
    return own_bytes(std::move(content));
}

/// /dev/stdout and its like stand for a descriptor, even where that leads to a regular file.
bool names_descriptor(const std::string& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/self/fd/");
}

std::atomic<void (*)()> act_on_signal{nullptr};

void end_by_signal(int number) {
    act_on_signal.load()();
    // Dying of the signal itself tells a calling shell or build tool to stop too.
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void end_by_bus_error(int number, siginfo_t* details, void* /*context*/) {
    const auto address = reinterpret_cast<std::uintptr_t>(details->si_addr);
    for (const MappingNote* note = first_mapping; note != nullptr; note = note->next) {
        if (address >= note->end || address < note->start) continue;
        // Other threads meet the same end of the file.
        static std::atomic<bool> ending{false};
        while (ending.exchange(true)) ::pause();
        act_on_signal.load()();
        for (const std::string_view text :
             {std::string_view("error: "), std::string_view(note->path),
              std::string_view(": was cut short while it was in use; run this again once it is saved\n")}) {
            if (::write(STDERR_FILENO, text.data(), text.size()) < 0) break;
        }
        ::_exit(2);
    }
    end_by_signal(number);
}

}  // namespace

bool is_mapped(const std::shared_ptr<const void>& owner) {
    return std::get_deleter<Unmapper>(owner) != nullptr;
}

void release_pages(const Bytes& bytes, std::size_t offset, std::size_t size) {
    if (!is_mapped(bytes.owner) || offset >= bytes.view.size()) return;
    const std::uint8_t* start = bytes.view.data() + offset;
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(start) % ::sysconf(_SC_PAGESIZE);
    ::madvise(const_cast<std::uint8_t*>(start - lead), lead + std::min(size, bytes.view.size() - offset),
              MADV_DONTNEED);
}

namespace native {

Path from_utf8(const std::string& path) {
    return path;
}

std::string to_utf8(const Path& path) {
    return path.native();
}

Bytes load(const Path& path, bool map, Writers writers) {
    const Descriptor file{::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (file.number < 0) throw_errno();
    if (writers == Writers::await) wait_for_writer(file.number);
    struct stat facts {};
    if (::fstat(file.number, &facts) != 0) throw_errno();
    const auto size = static_cast<std::size_t>(facts.st_size);
    constexpr std::size_t smallest_worth_mapping = 1 << 16;
    if (map && size >= smallest_worth_mapping) {
        void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number, 0);
        // Some network and virtual file systems cannot map, but can still be read.
        if (start != MAP_FAILED) {
            return {{static_cast<const std::uint8_t*>(start), size},
                    std::shared_ptr<void>(start, Unmapper{size, note_mapping(start, size, path.native())})};
        }
    }
    return copy_content(file.number, size);
}

std::optional<std::uint64_t> stamp(const Path& path) {
    struct stat facts {};
    if (::stat(path.c_str(), &facts) != 0) return std::nullopt;
#ifdef __APPLE__
    const timespec times[] = {facts.st_mtimespec, facts.st_ctimespec};
#else
    const timespec times[] = {facts.st_mtim, facts.st_ctim};
#endif
    std::uint64_t hash = derive(facts.st_ino, static_cast<std::uint64_t>(facts.st_size));
    for (const timespec& time : times) {
        hash = derive(hash, static_cast<std::uint64_t>(time.tv_sec));
        hash = derive(hash, static_cast<std::uint64_t>(time.tv_nsec));
    }
    return hash;
}

Handle create_new(const Path& path) {
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) throw_errno();
    return file;
}

std::optional<Handle> open_if_stream(const Path& path) {
    struct stat facts {};
    if (::stat(path.c_str(), &facts) != 0) return std::nullopt;
    if (S_ISREG(facts.st_mode) && !names_descriptor(path.native())) return std::nullopt;

    // A pipe's reader may have been started only just now, so it gets two seconds to turn up.
    for (int attempt = 0;; ++attempt) {
        const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (file >= 0) {
            ::fcntl(file, F_SETFL, O_APPEND);
            return file;
        }
        if (errno != ENXIO || !S_ISFIFO(facts.st_mode)) throw_errno();
        if (attempt == 100) throw std::system_error(std::make_error_code(std::errc::broken_pipe));
        ::usleep(20'000);
    }
}

bool is_read_only(const Path& path) {
    return ::access(path.c_str(), W_OK) != 0 && errno == EACCES && ::access(path.c_str(), F_OK) == 0;
}

void write_all(Handle file, std::span<const std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t done =
            ::write(static_cast<int>(file), bytes.data(), std::min(bytes.size(), largest_transfer));
        if (done < 0 && errno != EINTR) throw_errno();
        if (done > 0) bytes = bytes.subspan(static_cast<std::size_t>(done));
    }
}

bool close_file(Handle file) noexcept {
    return ::close(static_cast<int>(file)) == 0 || errno == EINTR;
}

void replace(const Path& from, const Path& to) {
    struct stat old {};
    if (::stat(to.c_str(), &old) == 0) ::chmod(from.c_str(), old.st_mode & 0777);
    if (::rename(from.c_str(), to.c_str()) != 0) throw_errno();
}

void remove_file(const char* path) noexcept {
    ::unlink(path);
}

void before_ending_signal(void (*last_act)()) {
    act_on_signal = last_act;
    struct sigaction action {};
    action.sa_handler = end_by_signal;
    sigfillset(&action.sa_mask);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
        // What the caller chose to ignore, as nohup does, stays ignored.
        struct sigaction before {};
        ::sigaction(number, nullptr, &before);
        if (before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);
    }
    action.sa_sigaction = end_by_bus_error;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGBUS, &action, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);  // Passing the limit on a file's size is then a failed write.
}

std::uint64_t process_id() {
    return static_cast<std::uint64_t>(::getpid());
}

}  // namespace native
}  // namespace vegbake::impl

#endif
