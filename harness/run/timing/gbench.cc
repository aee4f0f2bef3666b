#include "run/timing/gbench.h"

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace {

constexpr double ns_per_s = 1e9;

// The default reporter prints, and does not survive a second run.
class Collector : public benchmark::BenchmarkReporter {
  public:
    explicit Collector(const gbench_round &round) : round_(round) {}

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs)
            if (run.run_type == Run::RT_Iteration)
                round_.report(round_.context, std::stoul(run.run_name.function_name),
                              run.real_accumulated_time * ns_per_s);
    }

  private:
    const gbench_round &round_;
};

// Flags outrank the environment. A version that lacks one ignores it.
bool initialize() {
    static std::string flags[] = {"reduce-bench",
                                  "--benchmark_enable_random_interleaving=true",
                                  "--benchmark_color=false",
                                  "--benchmark_display_aggregates_only=false",
                                  "--benchmark_dry_run=false",
                                  "--benchmark_format=console",
                                  "--benchmark_list_tests=false",
                                  "--benchmark_min_warmup_time=0",
                                  "--benchmark_out=",
                                  "--benchmark_out_format=json",
                                  "--benchmark_perf_counters=",
                                  "--benchmark_report_aggregates_only=false",
                                  "--benchmark_time_unit=ns"};
    std::vector<char *> arguments;
    for (std::string &flag : flags)
        arguments.push_back(&flag[0]);
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    return true;
}

void measure(benchmark::State &state, const gbench_round *round, size_t index) {
    while (state.KeepRunning())
        state.SetIterationTime(round->measure_ns(round->context, index) / ns_per_s);
}

} // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
void gbench_run(const gbench_round *round) {
    [[maybe_unused]] static const bool initialized = initialize();
    // Left to choose the counts, the library would repeat a short kernel, and the cache flush
    // before it, hundreds of thousands of times.
    for (size_t i = 0; i < round->benchmark_count; i++)
        benchmark::RegisterBenchmark(std::to_string(i).c_str(), measure, round, i)
            ->UseManualTime()
            ->Iterations(1)
            ->Repetitions(round->repetitions);
    Collector collector(*round);
    benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
