// Other programs read what tela writes, and tela reads what they and its earlier versions wrote.
#include "tests/cli/program.h"

#include <stdlib.h>

TEST(blender_plays_our_caches_and_its_own_drives_a_collider)
{
    skip_if_quick();
    need("Blender", "command -v blender");
    expect(0, "blender --background --factory-startup --threads 1 --python-exit-code 1 "
              "--python \"$EXCHANGE/in_blender.py\" >&2");
}

TEST(usd_core_gives_the_same_points)
{
    need("usd-core", "\"$VENV/bin/python\" -c 'import pxr'");
    expect(0, "\"$VENV/bin/python\" -B \"$EXCHANGE/in_usd.py\"");
}

int main(void)
{
    setenv("EXCHANGE", EXCHANGE_FOLDER, 1);
    setenv("VENV", VENV_FOLDER, 1);
    const struct CMUnitTest tests[] = {
        SANDBOXED(blender_plays_our_caches_and_its_own_drives_a_collider),
        SANDBOXED(usd_core_gives_the_same_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
