// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/orientation.hpp"

#include <gst/video/video.h>

namespace gstcl {
namespace {

constexpr const char *kDirection = "video-direction", *kTagged = "tagged-direction";

struct Direction {
  const char *tag;
  clcore::Orientation orientation;
};

// In the order of GstVideoOrientationMethod. A tag's flip comes before its turn. Some versions of
// gst_video_orientation_from_tag() have the last two the wrong way round.
constexpr std::array<Direction, 8> kDirections{{{"rotate-0", {}},
                                                {"rotate-90", {.transposes = true, .mirrors_y = true}},
                                                {"rotate-180", {.mirrors_x = true, .mirrors_y = true}},
                                                {"rotate-270", {.transposes = true, .mirrors_x = true}},
                                                {"flip-rotate-0", {.mirrors_x = true}},
                                                {"flip-rotate-180", {.mirrors_y = true}},
                                                {"flip-rotate-270", {.transposes = true}},
                                                {"flip-rotate-90", {true, true, true}}}};

bool follows_tag(const Properties &properties) {
  return properties.choice<GstVideoOrientationMethod>(kDirection) == GST_VIDEO_ORIENTATION_AUTO;
}

void set_tagged(Properties &properties, int direction) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_set_int(g_value_init(&value, G_TYPE_INT), direction);
  properties.set(kTagged, &value);
}

}  // namespace

GParamSpec *direction_property() {
  return g_param_spec_enum(kDirection, "Video direction",
                           "How the picture is turned and mirrored; auto follows the image-orientation tag",
                           GST_TYPE_VIDEO_ORIENTATION_METHOD, GST_VIDEO_ORIENTATION_IDENTITY, kLiveProperty);
}

clcore::Orientation orientation_of(const Properties &properties) {
  const bool is_tagged = follows_tag(properties) && properties.get(kTagged);
  const int direction = is_tagged ? properties.integer(kTagged) : properties.choice<int>(kDirection);
  return direction < std::ssize(kDirections) ? kDirections[direction].orientation : clcore::Orientation{};
}

Owned<GstEvent> note_orientation(Properties &properties, Owned<GstEvent> event) {
  if (!properties.get(kDirection)) return event;
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_STREAM_START) set_tagged(properties, GST_VIDEO_ORIENTATION_IDENTITY);
  if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG) return event;
  GstTagList *tags = nullptr;
  gst_event_parse_tag(event.get(), &tags);
  const gchar *tag = nullptr;
  if (!gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &tag)) return event;
  for (int direction = 0; direction < std::ssize(kDirections); direction++)
    if (g_ascii_strcasecmp(tag, kDirections[direction].tag) == 0) set_tagged(properties, direction);
  if (!follows_tag(properties)) return event;

  GstTagList *const upright = gst_tag_list_copy(tags);
  gst_tag_list_add(upright, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, kDirections[0].tag, nullptr);
  Owned<GstEvent> replacement(gst_event_new_tag(upright));
  gst_event_set_seqnum(replacement.get(), gst_event_get_seqnum(event.get()));
  return replacement;
}

}  // namespace gstcl
