// The shaders and the font, which the build compiles in. Private to render/.
#ifndef RENDER_ASSETS_H
#define RENDER_ASSETS_H

#include "assets/embedded.h"

extern const embedded_file render_shaders[];
extern const embedded_file render_fonts[]; // one TrueType file

#endif
