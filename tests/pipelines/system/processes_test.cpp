// SPDX-License-Identifier: LGPL-2.1-or-later
// How a process starts and ends, on hosts that are set up badly.
#include <fstream>
#include <list>

#include "programs.hpp"
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> child(const std::string &filters, const std::string &ending = "tidy") {
  return {companion("pipelines-child"), ending,
          "videotestsrc ! " + small_video().caps() + " ! " + filters + " ! " + app_sink()};
}

std::string all_four() { return chain_of_three().launch() + " ! " + scaler().launch("scaler"); }

class Processes : public testing::Test {
 protected:
  Program::Variables cold_cache() const {
    return {{"POCL_CACHE_DIR", folder / "cache"}, {"CUDA_CACHE_PATH", folder / "cache"}};
  }

  // Gives the loader only `folder`'s drivers, and GStreamer a new registry of only our plugin.
  Program::Variables first_scan() const {
    const Owned<GstPlugin> plugin(gst_registry_find_plugin(gst_registry_get(), "clvideo"));
    Program::Variables variables = own_drivers();
    variables.insert({{"GST_REGISTRY", folder / "registry.bin"},
                      {"GST_PLUGIN_PATH", ""},
                      {"GST_PLUGIN_SYSTEM_PATH", fs::absolute(gst_plugin_get_filename(plugin.get())).parent_path()}});
    return variables;
  }
  Program::Variables own_drivers() const { return {{"OCL_ICD_VENDORS", folder.path}, {"OCL_ICD_FILENAMES", ""}}; }

  void expect_elements_listed() const {
    for (const Subject &subject : each_element()) {
      Program inspect({"gst-inspect-1.0", subject.factory()}, first_scan());
      EXPECT_TRUE(inspect.exits_with(0));
      EXPECT_TRUE(inspect.output().contains("device-name")) << inspect.output();
    }
  }

  TemporaryFolder folder;
};

TEST_F(Processes, EndCleanlyWithAFrameHeldOrWhilePlaying) {
  for (const char *ending : {"hold", "hold-deinit", "exit"}) {
    for (const char *schedule : {"", "gpu"}) {
      Program program(child(all_four(), ending), {{"GST_CL_SCHEDULE", schedule}});
      EXPECT_TRUE(program.exits_with(0)) << ending << ' ' << schedule;
    }
  }
}

// The cache is cold because PoCL's compiler installs signal handlers.
TEST_F(Processes, LeaveAFinishedFileAfterCtrlC) {
  SKIP_WITHOUT("jpegenc", "qtmux", "qtdemux");
  const std::string file = folder / "out.mov";
  const std::string launch = "gst-launch-1.0 -e videotestsrc is-live=true ! " + Video("I420", 64, 48).caps() +
                             " ! clsobel ! jpegenc ! qtmux ! filesink buffer-mode=unbuffered location=" + file;
  g_auto(GStrv) words = g_strsplit(launch.c_str(), " ", 0);
  Program program({words, words + g_strv_length(words)}, cold_cache());
  ASSERT_TRUE(eventually([&] { return fs::exists(file) && fs::file_size(file) > 4000; })) << program.output();
  program.send(SIGINT);
  ASSERT_TRUE(program.exits_with(0));

  Pipeline reader("filesrc location=" + file + " ! qtdemux ! " + app_sink());
  reader.play();
  int frames = 0;
  while (reader.try_pull()) ++frames;
  EXPECT_GT(frames, 0);
  EXPECT_TRUE(reader.finishes());
}

TEST_F(Processes, ListTheElementsWithoutLoadingADriver) {
  std::ofstream(folder / "aborting.icd") << companion("libaborting-driver.so") << '\n';
  expect_elements_listed();
  EXPECT_TRUE(Program(child("clmedian"), own_drivers()).exits_with(-SIGABRT)) << "the driver is not the broken one";
}

TEST_F(Processes, WithNoDriverAreToldOnceWhatToInstall) {
  expect_elements_listed();
  std::vector<std::string> launches = {all_four()};
  for (const Subject &subject : each_element()) launches.push_back(subject.launch());
  for (const std::string &launch : launches) {
    Program program(child(launch), own_drivers());
    EXPECT_TRUE(program.exits_with(1));
    const std::string output = program.output();
    EXPECT_TRUE(output.contains("pocl-opencl-icd")) << output;
    EXPECT_EQ(output.find("-error-quark"), output.rfind("-error-quark")) << output;
  }
}

TEST_F(Processes, ShareAnEmptyKernelCache) {
  Program warm(child("clsobel"));
  ASSERT_TRUE(warm.exits_with(0));
  std::list<Program> racers;
  for (int count = 0; count < 3; ++count) racers.emplace_back(child("clsobel"), cold_cache());
  for (Program &racer : racers) {
    EXPECT_TRUE(racer.exits_with(0));
    EXPECT_EQ(racer.output(), warm.output());
  }
}

TEST_F(Processes, WithAnUnwritableHomeWorkOrNameTheFolder) {
  std::ofstream(folder / "file").put('\n');
  const std::string home = folder / "file/home";  // Not even root can make a folder inside a file.
  Program program(child("clmedian"), {{"HOME", home}, {"XDG_CACHE_HOME", ""}, {"POCL_CACHE_DIR", ""}});
  EXPECT_TRUE(program.status() == 0 || (program.status() == 1 && program.output().contains(home))) << program.output();
}

// Mesa 22.3 aborts on some valid loops.
TEST_F(Processes, ResizeOnTheSystemsRusticl) {
  if (!fs::exists("/etc/OpenCL/vendors/rusticl.icd")) GTEST_SKIP() << "no mesa-opencl-icd";
  const std::vector<std::string> command = {companion("pipelines-child"), "tidy",
                                            "videotestsrc num-buffers=1 ! " + Video("GRAY8", 16, 16).caps() + " ! " +
                                                scaler({Method::Nearest}, Video("GRAY8", 8, 8).caps()).launch() +
                                                " ! " + app_sink()};
  Program rusticl(command, {{"OCL_ICD_VENDORS", "rusticl.icd"}, {"RUSTICL_ENABLE", "llvmpipe"}, {"GST_CL_DEVICE", ""}});
  Program usual(command);
  EXPECT_TRUE(rusticl.exits_with(0));
  EXPECT_TRUE(usual.exits_with(0));
  EXPECT_TRUE(rusticl.output().contains(usual.output())) << rusticl.output() << usual.output();
}

// A limit on the size of files stands in for a full disk.
TEST_F(Processes, WithAFullCacheFolderNameIt) {
  SKIP_UNLESS_POCL();
  std::vector<std::string> command = child("clmedian");
  command.insert(command.begin(), {"sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh"});
  Program program(command, cold_cache());
  EXPECT_TRUE(program.exits_with(1));
  EXPECT_TRUE(program.output().contains(folder / "cache")) << program.output();
}

TEST_F(Processes, WithANoexecCacheFolderNameIt) {
  SKIP_UNLESS_POCL();
  const auto mounted = [&](std::vector<std::string> command) {
    command.insert(command.begin(), {"unshare", "--map-root-user", "--mount", "sh", "-c",
                                     "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"", folder.path});
    return command;
  };
  if (Program(mounted({"true"})).status() != 0) GTEST_SKIP() << "no file system can be mounted";
  Program program(mounted(child("clmedian")), cold_cache());
  EXPECT_TRUE(program.exits_with(1));
  EXPECT_TRUE(program.output().contains(folder / "cache")) << program.output();
}

TEST_F(Processes, GiveTheSameBytesInADecimalCommaLocale) {
  SKIP_WITHOUT_PROGRAM("localedef");
  if (Program({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"}).status() != 0) {
    GTEST_SKIP() << "no source for the locale de_DE";
  }
  const std::string filters = "clsobel scale=0.5 ! " + scaler({}, Video("LAB", 48, 24).caps()).launch();
  Program::Variables variables = cold_cache();
  variables.insert({{"LOCPATH", folder.path}, {"LC_ALL", "de_DE"}});
  Program german(child(filters), variables), plain(child(filters), {{"LC_ALL", "C"}});
  ASSERT_TRUE(german.exits_with(0));
  ASSERT_TRUE(plain.exits_with(0));
  const std::string checksum = plain.output().substr(0, plain.output().find(','));
  EXPECT_EQ(german.output(), checksum + ", a half is 0,5\n");
}

// Runs `launch` on the processor, with 1 GB of memory and 20 s of processor time at most.
std::vector<std::string> capped(const std::string &launch, const std::string &ending = "tidy") {
  return {"prlimit", "--data=1000000000",        "--cpu=20", companion("pipelines-child"),
          ending,    launch + " ! " + app_sink()};
}
const Program::Variables &on_one_core() {
  static const Program::Variables variables = {
      {"GST_CL_DEVICE", "cpu"}, {"POCL_MAX_PTHREAD_COUNT", "1"}, {"POCL_CPU_MAX_CU_COUNT", "1"}};
  return variables;
}

TEST(HugeFrames, AboveTheLimitAreRefusedAtOnce) {
  SKIP_WITHOUT_PROGRAM("prlimit");
  for (const Subject &subject : each_element()) {
    const std::string caps = Video("NV12", 16385, 1 << 20).caps();
    Program program(capped("fakesrc sizetype=fixed ! " + caps + " ! " + subject.launch()), on_one_core());
    EXPECT_TRUE(program.exits_with(2));
    EXPECT_TRUE(program.output().contains("could not link")) << program.output();
  }
  Program program(capped("videotestsrc ! " + scaler({}, Video("RGBA", 16385, 16).caps()).launch()), on_one_core());
  EXPECT_TRUE(program.exits_with(2));
}

TEST(HugeFrames, ThatTheHostCannotHoldSaySo) {
  SKIP_WITHOUT_PROGRAM("prlimit");
  const Subject enlarger = scaler({}, Video("RGBA", 16384, 16384).caps());
  Program program(capped("videotestsrc ! " + small_video().caps() + " ! " + enlarger.launch()), on_one_core());
  EXPECT_TRUE(program.exits_with(1));
  EXPECT_TRUE(program.output().contains("memory is too small")) << program.output();
}

TEST(ThinFrames, BetweenWideBordersTakeLittleMemory) {
  const std::pair<std::string, Video> cases[] = {
      {Video("NV12", 16384, 2).caps() + ",pixel-aspect-ratio=1/8192", {"NV12", 16384, 2}},
      {Video("NV12", 2, 16384).caps() + ",pixel-aspect-ratio=8192/1", {"NV12", 2, 16384}},
      {Video("NV12", 3840, 2160).caps(), {"NV12", 3840, 2}}};
  for (const char *schedule : {"", "gpu"}) {
    const auto peak_kib = [&](const std::string &from, const Video &to) {
      Program::Variables variables = on_one_core();
      variables["GST_CL_SCHEDULE"] = schedule;
      const std::string launch =
          "videotestsrc num-buffers=1 ! " + from + " ! " + scaler({Method::Lanczos}, to.caps()).launch();
      Program(capped(launch), variables).status();  // Compiling takes memory too.
      Program program(capped(launch, "weigh"), variables);
      EXPECT_TRUE(program.exits_with(0)) << from;
      return std::stol(program.output().substr(program.output().rfind("VmHWM:") + 6));
    };
    const long small = peak_kib(small_video().caps(), {"NV12", 8, 8});
    for (const auto &[from, to] : cases) EXPECT_LT(peak_kib(from, to) - small, 100'000) << from << ' ' << schedule;
  }
}

// A black frame with noise in its last corner, which must come out as that corner of a small frame does.
TEST(HugeFrames, AtTheLimitAreRightToTheLastPixel) {
  constexpr int kSide = 16384, kPatch = 64;
  const Picture patch = noise(Video("GRAY8", kPatch, kPatch), 1);
  const std::vector<uint8_t> bytes = pack_bytes(patch, default_layout(patch.video));
  const Owned<GstBuffer> input(gst_buffer_new_wrapped(g_malloc0(size_t{kSide} * kSide), size_t{kSide} * kSide));
  for (int y = 0; y < kPatch; ++y) {
    gst_buffer_fill(input.get(), size_t{kSide} * (kSide - kPatch + y + 1) - kPatch, &bytes[y * kPatch], kPatch);
  }

  for (const Subject &subject :
       {converter(), median_filter(), sobel_filter(), scaler({}, Video("GRAY8", kSide / 2, kSide / 2).caps())}) {
    Pipeline pipeline(between_app_ends(subject.launch()));
    pipeline.play();
    pipeline.push(Owned<GstBuffer>(gst_buffer_ref(input.get())), Video("GRAY8", kSide, kSide));
    const std::optional<Frame> frame = pipeline.try_pull();
    if (!frame) {
      EXPECT_TRUE(pipeline.fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, {"memory is too small"}));
      continue;
    }
    Video last_rows = video_from_caps(frame->caps()), small = last_rows;
    small.width = small.height = last_rows.width / (kSide / kPatch);
    last_rows.height = 16;
    const gsize size = default_layout(last_rows).size, offset = gst_buffer_get_size(frame->buffer()) - size;
    const Owned<GstBuffer> rows(gst_buffer_copy_region(frame->buffer(), GST_BUFFER_COPY_MEMORY, offset, size));
    EXPECT_TRUE(is_close(cropped(unpack(rows.get(), last_rows), {last_rows.width - 16, 0, 16, 16}),
                         cropped(subject.reference(patch, small), {small.width - 16, small.height - 16, 16, 16})))
        << subject.name;
  }
}

}  // namespace
}  // namespace pipelines
