// SPDX-License-Identifier: LGPL-2.1-or-later
// clvideo-bench: times the elements beside their peers and the hardware's ceiling.
#include <gst/clvideo/clvideo.h>
#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "bench/measure.hpp"
#include "clcore/error.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;
using Words = std::vector<std::string>;

constexpr const char *kUsage = R"(Usage: clvideo-bench [OPTION...]
       clvideo-bench --report RESULTS... --into FOLDER

  --device NAME      as the elements' "device" property
  --sections A,B     headline median sobel scale chains sizes variants pixel-cost streams first-frame spaces formats
                     footage vision
  --filter REGEX     only the rows whose names match
  --sizes A,B        time the chosen rows at these sizes instead, such as 720p,1366x768
  --interface NAME   or through another interface: push, app, device or kernel
  --memory NAME      or from other memory: pool or plain
  --content NAME     or on other content: noise or picture
  --picture FILE     an image, a video or a binary PPM to use instead of the generated picture
  --seconds S        for each contender in each row (0.15)
  --avx2             leave AVX-512 unused, in PoCL and in every peer
  --ours-only        no peers
  --list             print the rows' names and time nothing
  --save FILE        write the results, for --report
  --report, --into   write performance.md and performance.svg from results files
)";

class Options {
 public:
  explicit Options(const Words &words) {
    Words *values = nullptr;
    for (const std::string &word : words) {
      const bool known = word == "--first-frame-of" ||
                         (word.starts_with("--") && g_regex_match_simple(cat(" \\Q", word, "\\E[ ,]").c_str(), kUsage,
                                                                         GRegexCompileFlags{}, GRegexMatchFlags{}));
      if (known)
        values = &given_[word];
      else if (values && !word.starts_with("--"))
        values->push_back(word);
      else
        throw std::runtime_error(cat("unknown option ", word, "\n", kUsage));
    }
  }

  [[nodiscard]] bool has(const std::string &name) const { return given_.contains(name); }
  [[nodiscard]] Words all(const std::string &name) const { return has(name) ? given_.at(name) : Words(); }
  [[nodiscard]] std::string text(const std::string &name) const {
    if (has(name) && all(name).size() != 1) throw std::runtime_error(name + " takes one value");
    return has(name) ? all(name)[0] : "";
  }
  [[nodiscard]] Words list(const std::string &name) const {
    Words items;
    std::istringstream stream(text(name));
    for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
    return items;
  }
  // The index of the value among `names`.
  [[nodiscard]] int choice(const std::string &name, const Words &names) const {
    const auto found = std::ranges::find(names, text(name));
    if (found == names.end()) throw std::runtime_error(cat(name, " takes one of ", clcore::join(names)));
    return static_cast<int>(found - names.begin());
  }

 private:
  std::map<std::string, Words> given_;
};

// A row's own goals hold only for the row as the table has it.
std::vector<Row> varied(const Row &original, const Options &options) {
  if (original.baseline || original.first_frame) return {original};
  Row row = original;
  if (options.has("--interface"))
    row.interface =
        static_cast<Interface>(options.choice("--interface", {kInterfaceNames.begin(), kInterfaceNames.end()}));
  if (options.has("--memory")) row.plain_memory = options.choice("--memory", {"pool", "plain"});
  if (options.has("--content")) row.natural = options.choice("--content", {"noise", "picture"});
  row.plain_memory = row.plain_memory || row.interface == Interface::kApp;
  std::vector<Row> rows;
  for (const std::string &size : options.has("--sizes") ? options.list("--sizes") : Words{row.size.name()}) {
    row.size = Size::parse(size);
    rows.push_back(row);
    if (row.name() != original.name()) rows.back().goals.clear();
  }
  return rows;
}

std::vector<Row> chosen_rows(const Options &options, bool gpu) {
  const Words sections = options.list("--sections");
  const std::unique_ptr<GRegex, decltype(&g_regex_unref)> filter(
      g_regex_new(options.text("--filter").c_str(), GRegexCompileFlags{}, GRegexMatchFlags{}, nullptr), g_regex_unref);
  if (!filter) throw std::runtime_error("--filter takes a regular expression");
  std::vector<Row> rows;
  std::set<std::string> names;
  for (const Row &original : all_rows(gpu)) {
    if (!sections.empty() && !std::ranges::contains(sections, original.section)) continue;
    for (const Row &row : varied(original, options))
      if (g_regex_match(filter.get(), row.name().c_str(), GRegexMatchFlags{}, nullptr) &&
          names.insert(row.name()).second)
        rows.push_back(row);
  }
  if (rows.empty()) throw std::runtime_error("no row matches; --list shows them all");
  return rows;
}

// What each child process starts with.
struct Process {
  Process(const Options &options, const Output &output, Progress &progress, const Crashes &crashes)
      : session{device, 0.15, options.has("--ours-only"), options.text("--picture"), output, progress, crashes} {
    if (options.has("--seconds")) session.seconds = g_ascii_strtod(options.text("--seconds").c_str(), nullptr);
    if (!(session.seconds > 0 && session.seconds <= 30)) throw std::runtime_error("--seconds takes a number up to 30");
    gst_init(nullptr, nullptr);
    gst_cl_register_elements(nullptr);
    opening = time_of([&] { device = open_device(options.text("--device")); });
    rows = chosen_rows(options, device.gpu);
  }

  Device device{};
  Session session;
  Timing opening;
  std::vector<Row> rows;
};

void run_rows(const Options &options, const Words &words, const Output &output, Progress &progress,
              const Crashes &crashes) {
  progress.enter("", "");
  const Process process(options, output, progress, crashes);
  if (!std::exchange(progress.started, true)) {
    Facts facts = describe_machine(process.device);
    facts.emplace_back("Picture", options.has("--picture")
                                      ? std::filesystem::path(options.text("--picture")).stem().string()
                                      : "generated");
    for (const auto &[name, value] : facts) std::cout << name << ": " << value << '\n';
    output.write(console_heading(), file_heading(facts));
  }
  for (; progress.row < process.rows.size(); progress.row++) {
    const Row &row = process.rows[progress.row];
    Words again{std::filesystem::read_symlink("/proc/self/exe"), "--first-frame-of", cat(progress.row)};
    again.append_range(words);
    try {
      progress.enter(kOurs, row.name());
      if (crashes.bars(kOurs, progress.row)) throw std::runtime_error("it crashed");
      const Result result = row.first_frame ? measure_first_frame(row, again) : measure(process.session, row);
      output.write(console_line(result), file_line(result));
    } catch (const std::exception &) {
      progress.failures++;
      output.skip(cat("FAILED ", row.name(), ": ", clcore::current_error().what()));
    }
  }
}

int run(const Words &words) {
  const Options options(words);
  // The elements would follow it, and run on another device than the one that the results name.
  if (options.has("--device")) g_unsetenv("GST_CL_DEVICE");
  if (options.has("--report")) {
    if (options.all("--report").empty() || !options.has("--into")) throw std::runtime_error(kUsage);
    std::vector<Results> runs;
    for (const std::string &file : options.all("--report")) runs.push_back(read_results(file));
    write_report(runs, options.text("--into"));
    return 0;
  }
  if (options.has("--list") || options.has("--first-frame-of"))
    return supervise({}, [&](Progress &progress, const Crashes &crashes) {
      const Output none;
      const Process process(options, none, progress, crashes);
      if (options.has("--list"))
        for (const Row &row : process.rows) std::cout << row.section << '\t' << row.name() << std::endl;
      else
        print_first_frame(process.session, process.rows.at(std::stoi(options.text("--first-frame-of"))),
                          process.opening.wall);
    });

  const Output output{options.text("--save")};
  if (!output.file.empty() && !std::ofstream(output.file)) throw std::runtime_error("cannot write " + output.file);
  // A driver compiles one program at a time in each process. A few rows are not worth the extra processes.
  const int builders = options.has("--filter") ? 0 : std::min(core_count(), 12);
  in_parallel(builders, [&](int builder) {
    Progress progress;
    const Crashes none;
    const Process process(options, output, progress, none);
    for (size_t i = builder; i < process.rows.size(); i += builders)
      if (!process.rows[i].first_frame) prebuild(process.session, process.rows[i]);
  });
  return supervise(
      output, [&](Progress &progress, const Crashes &crashes) { run_rows(options, words, output, progress, crashes); });
}

}  // namespace
}  // namespace bench

int main(int argc, char **argv) {
  // Faulting in new pages for each contender's frames would take longer than the timing does.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, G_MAXINT);
  try {
    const bench::Words words(argv + 1, argv + argc);
    if (std::ranges::contains(words, "--avx2") && !bench::is_held_to_avx2()) bench::restart_held_to_avx2(argv);
    if (!std::ranges::contains(words, "--help")) return bench::run(words);
    std::cout << bench::kUsage;
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "clvideo-bench: " << error.what() << '\n';
    return 2;
  }
}
