// tela_io: scene files in, frame files out. It never prints or exits; a call that fails fills in a
// `problem`. tests/cli/io_client.c shows the calls in order.
#pragma once

#include "app/output/frames.h"    // frame_writer_open, _begin, _write and _close
#include "app/scene/fitting.h"    // scene_findings
#include "app/scene/scene_desc.h" // scene_load, scene_start, scene_advance and scene_free
