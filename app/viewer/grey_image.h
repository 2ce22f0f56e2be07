// Decodes the images that paint weights and maps. Only in a build with TELA_HAVE_VIEWER.
#pragma once

#include "app/scene/yaml/request.h"

image_reader read_grey_image;
