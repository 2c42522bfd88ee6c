#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>

#include "api/output/frame_sink.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// How long a cancellation may go unnoticed.
constexpr int patience_ms = 20;

struct CloseFile {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::vector<std::string> command_for(const MovieShape& shape) {
    // Players assume BT.709 for large pictures, and ffmpeg would convert by BT.601.
    // clang-format off
    return {"ffmpeg", "-nostdin", "-loglevel", "error", "-y",
            "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", shape.width, shape.height),
            "-framerate", fmt::to_string(shape.frames_per_second), "-i", "pipe:0",
            "-vf", "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int", "-pix_fmt", "yuv420p",
            "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv",
            "-c:v", "libx264", "-preset", "fast", "-crf", "17", "-movflags", "+faststart", "-f", "mp4", "/dev/stdout"};
    // clang-format on
}

/// ffmpeg writes to a file with no name, in which it can seek. So it never sees the user's name, which it might take
/// for a flag, a protocol or a pattern, and nothing is left behind however the two programs end.
class FfmpegSink final : public FrameSink {
public:
    explicit FfmpegSink(const std::filesystem::path& path) : file_(path), encoded_(scratch()), log_(scratch()) {}
    FfmpegSink(const FfmpegSink&) = delete;
    FfmpegSink& operator=(const FfmpegSink&) = delete;

    ~FfmpegSink() override {
        if (child_ == 0) return;
        ::kill(-child_, SIGKILL);
        while (::waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    void begin(const MovieShape& shape) override {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("no pipe to ffmpeg can be made");
        const File far_end(::fdopen(ends[0], "r"));
        pipe_.reset(::fdopen(ends[1], "w"));
        ::fcntl(ends[1], F_SETFL, O_NONBLOCK);
        start(command_for(shape), ends[0]);
    }

    [[nodiscard]] std::size_t lanes() const override { return 1; }

    void put(std::int64_t /*index*/, const Pixels& pixels, Progress& progress) override {
        // Writing to an ffmpeg that has died would otherwise end this program. The signal goes with the thread.
        sigset_t broken_pipe;
        sigemptyset(&broken_pipe);
        sigaddset(&broken_pipe, SIGPIPE);
        ::pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

        pollfd pipe{.fd = ::fileno(pipe_.get()), .events = POLLOUT};
        for (std::span rest(std::get<Image>(pixels).rgba); !rest.empty();) {
            progress.throw_if_cancelled();
            if (::poll(&pipe, 1, patience_ms) <= 0) continue;
            const ssize_t written = ::write(pipe.fd, rest.data(), rest.size());
            if (written < 0 && errno != EAGAIN && errno != EINTR) fail_with_log(wait(progress));
            if (written > 0) rest = rest.subspan(static_cast<std::size_t>(written));
        }
    }

    void finish(Progress& progress) override {
        if (const int status = wait(progress); status != 0) fail_with_log(status);
        std::vector<std::byte> piece(std::size_t{1} << 20U);
        off_t copied = 0;
        while (const ssize_t count = ::pread(::fileno(encoded_.get()), piece.data(), piece.size(), copied)) {
            if (count < 0) fail_with_errno("what ffmpeg wrote cannot be read");
            file_.write(std::span(piece).first(static_cast<std::size_t>(count)));
            copied += count;
            progress.throw_if_cancelled();
        }
        if (copied == 0) fail_with_log(0);
    }

    void commit(std::vector<std::string>& /*warnings*/) override { file_.commit(); }

private:
    [[nodiscard]] File scratch() const {
        File file(std::tmpfile());
        if (!file) fail_with_errno("no temporary file can be made");
        return file;
    }

    void start(std::vector<std::string> command, int input) {
        std::vector<char*> arguments;
        arguments.reserve(command.size() + 1);
        for (std::string& word : command) arguments.push_back(word.data());
        arguments.push_back(nullptr);

        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&streams, ::fileno(encoded_.get()), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&streams, ::fileno(log_.get()), STDERR_FILENO);
        // In a group of its own it does not hear Ctrl+C, which would look like its failure.
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        pid_t child = 0;
        const int failure = ::posix_spawnp(&child, arguments[0], &streams, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&streams);
        if (failure != 0) {
            throw FileError(file_.path(),
                            fmt::format("an MP4 needs the program ffmpeg, which cannot be started ({}). Install it, or "
                                        "write numbered PNGs",
                                        std::generic_category().message(failure)));
        }
        child_ = child;
    }

    /// Ends ffmpeg's input, and returns its status as waitpid() gives it.
    int wait(const Progress& progress) {
        pipe_.reset();
        int status = 0;
        while (::waitpid(child_, &status, WNOHANG) == 0) {
            progress.throw_if_cancelled();
            ::poll(nullptr, 0, patience_ms);
        }
        child_ = 0;
        return status;
    }

    [[noreturn]] void fail_with_errno(std::string_view what) const {
        throw FileError(file_.path(), fmt::format("{}: {}", what, std::generic_category().message(errno)));
    }

    /// The first line that ffmpeg has logged names the cause, and the others its consequences.
    [[noreturn]] void fail_with_log(int status) const {
        std::array<char, 300> start{};
        const ssize_t count = ::pread(::fileno(log_.get()), start.data(), start.size() - 1, 0);
        const std::string_view line(start.data(), count > 0 ? std::strcspn(start.data(), "\r\n") : 0);
        const std::string how = WIFSIGNALED(status) ? fmt::format("was ended by signal {}", WTERMSIG(status))
                                : status != 0       ? fmt::format("failed with status {}", WEXITSTATUS(status))
                                                    : "ended before the movie was written";
        throw FileError(file_.path(), fmt::format("ffmpeg {}{}{}", how, line.empty() ? "" : ": ", line));
    }

    OutputFile file_;
    File encoded_;
    File log_;
    File pipe_;
    pid_t child_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> make_ffmpeg_sink(const std::filesystem::path& path) {
    return std::make_unique<FfmpegSink>(path);
}

}  // namespace raylume
