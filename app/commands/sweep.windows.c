// A sweep forks for each case, which Windows cannot.
#include "app/commands/commands.h"

bool command_sweep(const options *o, problem *p)
{
    (void)o;
    return BAD_INPUT(p, "tela: there are no sweeps on Windows; give each case its own 'tela run', "
                        "with --set");
}
