#include "app/viewer/grey_image.h"

#include <stb_image.h>

const char *read_grey_image(const char *path, grey_image *image)
{
    image->levels = stbi_load_16(path, &image->width, &image->height, NULL, 1);
    return image->levels ? NULL : stbi_failure_reason();
}
