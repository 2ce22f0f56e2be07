// `tela view`: the interactive window. Only in a build with TELA_HAVE_VIEWER.
#ifndef APP_VIEWER_VIEW_H
#define APP_VIEWER_VIEW_H

#include "app/options.h"

// Returns the exit status, having reported any problem.
int command_view(const options *o);

#endif
