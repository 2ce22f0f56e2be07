// The source's side of the XDND protocol, version 5.
#include "tests/viewer/drop.h"

#include "tests/support/check.h"

#include <X11/Xlib.h>

#include <limits.h>
#include <poll.h>
#include <stdio.h>

static void tell(Display *x, Window to, const char *message, Window from, long flags, Atom type)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = to,
                                .message_type = XInternAtom(x, message, False),
                                .format = 32,
                                .data.l = {(long)from, flags, (long)type}}};
    XSendEvent(x, to, False, 0, &event);
}

static XEvent await(Display *x, int type)
{
    XEvent event;
    while (!XCheckTypedEvent(x, type, &event)) {
        struct pollfd connection = {.fd = ConnectionNumber(x), .events = POLLIN};
        assert_int_equal(poll(&connection, 1, 90000), 1);
    }
    return event;
}

void drop_file(unsigned long window, const char *path)
{
    Display *x = XOpenDisplay(NULL);
    assert_non_null(x);
    const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
    const Atom uri_list = XInternAtom(x, "text/uri-list", False);
    XSetSelectionOwner(x, XInternAtom(x, "XdndSelection", False), source, CurrentTime);
    tell(x, window, "XdndEnter", source, 5L << 24, uri_list);
    tell(x, window, "XdndDrop", source, 0, CurrentTime);

    const XSelectionRequestEvent request = await(x, SelectionRequest).xselectionrequest;
    char uri[PATH_MAX + 16];
    const int length = snprintf(uri, sizeof uri, "file://%s\r\n", path);
    XChangeProperty(x, window, request.property, uri_list, 8, PropModeReplace, (unsigned char *)uri,
                    length);
    XEvent reply = {.xselection = {.type = SelectionNotify,
                                   .requestor = window,
                                   .selection = request.selection,
                                   .target = uri_list,
                                   .property = request.property}};
    XSendEvent(x, window, False, 0, &reply);
    await(x, ClientMessage); // XdndFinished
    XCloseDisplay(x);
}
