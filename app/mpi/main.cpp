#include <fmt/format.h>
#include <tbb/global_control.h>

#include <csignal>
#include <new>

#include "app/command_line.h"
#include "app/mpi/mpi_team.h"
#include "app/ranks/rank_crew.h"
#include "app/terminal.h"
#include "scene/host_budget.h"

namespace raylume::ranks {
namespace {

std::atomic<bool> terminated = false;

/// A launcher sends this when it is interrupted or has lost a rank, and soon after kills. Until then drafts are
/// removed.
void on_terminate(int /*signal*/) {
    terminated = true;
    all_work().cancel();
}

struct Outcome {
    int status = 0;
    std::string message;
};

Outcome run_command(MpiTeam& team, int argc, const char* const* argv) {
    try {
        RankCrew several(team, team.node());
        const Command command = parse_command_line(argc, argv, team.size() > 1 ? several : Crew::alone());
        set_host_budget(std::max<std::uint64_t>(host_budget() / static_cast<std::uint64_t>(team.node().ranks), 1));
        const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                          static_cast<std::size_t>(team.node().cores));
        return {command()};
    } catch (const JobFailed&) {
        return {};
    } catch (const UsageError& error) {
        return {exit_usage, error.what()};
    } catch (const Cancelled& error) {
        return team.alarmed() ? Outcome() : Outcome{exit_failure, error.what()};
    } catch (const std::bad_alloc&) {
        return {exit_failure, "out of memory"};
    } catch (const std::exception& error) {
        return {exit_failure, error.what()};
    }
}

int run_rank(int argc, const char* const* argv) {
    MpiTeam team(all_work(), terminated);
    std::signal(SIGTERM, on_terminate);
    keep_quiet(team.rank() > 0);
    const Outcome outcome = run_command(team, argc, argv);
    if (terminated) return exit_failure;
    const std::optional<MpiTeam::Failure> failure = team.finish(outcome.status);
    if (!failure) return 0;
    // Before MPI ends: a launcher stops all ranks once one has exited.
    if (failure->rank == team.rank()) {
        keep_quiet(false);
        tell(team.rank() == 0 ? outcome.message
                              : fmt::format("{} (rank {}, on {})", outcome.message, team.rank(), team.host()));
    }
    return failure->status;
}

}  // namespace
}  // namespace raylume::ranks

int main(int argc, char** argv) {
    using namespace raylume;
    try {
        return ranks::run_rank(argc, argv);
    } catch (const std::exception& error) {
        if (!ranks::terminated) tell(error.what());
    }
    return exit_failure;
}
