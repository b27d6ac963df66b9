// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters the video of a file, a URI or a camera into an H.264 MP4 file that is upright, progressive and SDR. Ctrl-C
// finishes the file early.
//
//   transcode holiday.mkv small.mp4 'clconvertscale ! video/x-raw,width=1280,height=720'
//   transcode /dev/video0 edges.mp4 'clmedian ! clsobel mode=canny'
#include <fcntl.h>
#include <glib/gstdio.h>
#include <gst/gst.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

namespace {

namespace fs = std::filesystem;

std::atomic<bool> interrupted;
std::atomic<int> frames;

std::string uri_of(const char *input) {
  if (fs::is_character_file(input)) return "v4l2://" + fs::absolute(input).string();
  if (!fs::exists(input) && gst_uri_is_valid(input)) return input;
  g_autofree gchar *uri = g_filename_to_uri(fs::absolute(input).c_str(), nullptr, nullptr);
  return uri;
}

// Where the output is written until it is whole. A run that fails then leaves an older file of that name as it was.
class Draft {
 public:
  explicit Draft(const char *output) : output_(fs::weakly_canonical(fs::absolute(output))), path_(output_) {
    if (fs::exists(output_) && !fs::is_regular_file(output_)) return;  // Such as /dev/null, which must not be replaced
    path_ = output_.parent_path() / "transcode-XXXXXX.part";
    const int file = g_mkstemp_full(path_.data(), O_WRONLY, 0666);
    if (file < 0) throw std::system_error(errno, std::generic_category(), std::string("cannot write '") + output + "'");
    g_close(file, nullptr);
  }
  Draft(const Draft &) = delete;
  ~Draft() {
    if (path_ != output_) g_remove(path_.c_str());
  }

  [[nodiscard]] const std::string &path() const { return path_; }
  void publish() const {
    if (path_ == output_) return;
    if (fs::exists(output_)) fs::permissions(path_, fs::status(output_).permissions());
    fs::rename(path_, output_);
  }

 private:
  fs::path output_;
  std::string path_;
};

void set_property(GstElement *pipeline, const char *name, const std::string &value) {
  gst_child_proxy_set(GST_CHILD_PROXY(pipeline), name, value.c_str(), nullptr);
}

void count_frames(GstElement *element) {
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element, "src");
  const auto count = [](GstPad *, GstPadProbeInfo *info, gpointer) {
    ++frames;
    if (!GST_BUFFER_DURATION_IS_VALID(info->data)) {  // A still picture, which would make a file of no length
      info->data = gst_buffer_make_writable(GST_BUFFER(info->data));
      GST_BUFFER_DURATION(info->data) = GST_SECOND / 25;
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, count, nullptr, nullptr);
}

void show_progress(GstElement *element) {
  gint64 position = 0, duration = 0;
  if (frames == 0 || !gst_element_query_position(element, GST_FORMAT_TIME, &position)) return;
  std::printf("%d frames, %.1f s", frames.load(), double(position) / GST_SECOND);
  if (gst_element_query_duration(element, GST_FORMAT_TIME, &duration) && duration > 0)
    std::printf(", %.0f%%", 100.0 * position / duration);
  std::printf(" \r");
  std::fflush(stdout);
}

// Returns the message that ends the stream: EOS or the first error.
GstMessage *play(GstElement *pipeline, GstElement *progress_from) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  const auto endings = GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  for (;;) {
    if (GstMessage *message = gst_bus_timed_pop_filtered(bus, 200 * GST_MSECOND, endings)) return message;
    if (interrupted.exchange(false)) gst_element_send_event(progress_from, gst_event_new_eos());
    show_progress(progress_from);
  }
}

void transcode(const char *input, const char *output, const std::string &filters) {
  const std::string uri = uri_of(input);
  g_autofree gchar *input_file = g_filename_from_uri(uri.c_str(), nullptr, nullptr);
  if (std::error_code missing; input_file && fs::equivalent(input_file, output, missing))
    throw std::runtime_error("the output would overwrite it");
  const Draft draft(output);

  // H.264 wants an even size, and x264 at least 16 pixels.
  const std::string description =
      "uridecodebin name=source caps=video/x-raw(ANY) expose-all-streams=false ! queue ! cldeinterlace ! " + filters +
      " ! clconvertscale name=last video-direction=auto ! video/x-raw,format=I420,colorimetry=bt709,"
      "pixel-aspect-ratio=1/1,width=[16,16384,2],height=[16,16384,2]"
      " ! queue ! x264enc speed-preset=veryfast pass=qual quantizer=23 bitrate=50000"
      " ! mp4mux ! filesink name=sink async=false";  // Waiting to preroll, it can miss a live start and never end.
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstElement) pipeline =
      gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (error) throw std::runtime_error(error->message);
  set_property(pipeline, "source::uri", uri);
  set_property(pipeline, "sink::location", draft.path());
  g_autoptr(GstElement) last = gst_bin_get_by_name(GST_BIN(pipeline), "last");
  count_frames(last);

  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(GstMessage) ending = play(pipeline, last);
  const double seconds = g_timer_elapsed(timer, nullptr);
  g_autofree gchar *device = nullptr;
  g_object_get(last, "device-name", &device, nullptr);
  gst_element_set_state(pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE(ending) == GST_MESSAGE_ERROR) gst_message_parse_error(ending, &error, nullptr);
  if (g_error_matches(error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN))
    throw std::runtime_error("it has no video that the installed GStreamer plugins can decode");
  if (error) throw std::runtime_error(error->message);
  if (frames == 0) throw std::runtime_error("it has no video frames");
  draft.publish();
  std::printf(
      "Speed:  %d frames in %.2f s, %.1f a second, with start-up, decoding and encoding\nDevice: %s\nResult: %s\n",
      frames.load(), seconds, frames / seconds, device, output);
}

}  // namespace

int main(int argc, char **argv) {
  gst_init(nullptr, nullptr);
  if (argc < 3 || argc > 4) {
    std::fprintf(stderr, "usage: transcode FILE|URI|CAMERA OUTPUT.mp4 [FILTERS]\n");
    return 2;
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  // GStreamer's GIF demuxer never reaches the end of its file. Without it a GIF is an error, not a hang.
  if (g_autoptr(GstElementFactory) gif = gst_element_factory_find("avdemux_gif"))
    gst_plugin_feature_set_rank(GST_PLUGIN_FEATURE(gif), GST_RANK_NONE);
  try {
    transcode(argv[1], argv[2], argc == 4 ? argv[3] : "clmedian");
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: cannot transcode '%s': %s\n", argv[1], error.what());
    return 1;
  }
}
