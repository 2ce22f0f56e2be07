#include "app/formats/character/character.h"

#include "app/base/names.h"

#include <string.h>

bool is_character_file(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && name_index((const char *const[]){".glb", ".gltf", ".fbx", NULL}, dot) >= 0;
}

#ifndef TELA_ASSIMP_LIBRARY
bool character_read(rig *r, obj_file *mesh, const character_request *request, arena *memory,
                    problem *p)
{
    (void)r, (void)mesh, (void)memory;
    return BAD_INPUT(p,
                     "%s: this build cannot read glTF or FBX; export OBJ files, or install Assimp "
                     "and build again",
                     request->source);
}
#endif
