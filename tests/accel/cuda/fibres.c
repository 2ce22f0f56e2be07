// swapcontext makes a system call, and so does longjmp under ASan. So fibres are only started with
// the first, and switch by the compiler's own longjmp.
#include "tests/accel/cuda/fibres.h"

#include <ucontext.h>

enum { STACK_BYTES = 1 << 16 };

typedef void *resume_point[5];

typedef struct fibre {
    bool is_started, is_waiting;
    resume_point resume;
    _Alignas(16) char stack[STACK_BYTES];
} fibre;

fibre_place fibre_here;

static fibre fibres[MAX_FIBRES];
static resume_point scheduler;
static void (*current_kernel)(const void *);
static const void *current_args;

// It may not be in the function that it jumps to.
__attribute__((noinline)) static void jump(void **to)
{
    __builtin_longjmp(to, 1);
}

static void yield(bool is_waiting)
{
    fibre *f = &fibres[fibre_here.thread];
    f->is_waiting = is_waiting;
    if (!__builtin_setjmp(f->resume))
        jump(scheduler);
}

void fibres_barrier(void)
{
    yield(true);
}

static void live(void)
{
    for (;;) {
        current_kernel(current_args);
        yield(false);
    }
}

static void start(fibre *f)
{
    static ucontext_t context;
    f->is_started = true;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = f->stack, .ss_size = sizeof f->stack};
    makecontext(&context, live, 0);
    setcontext(&context);
}

static void resume(fibre *f)
{
    if (__builtin_setjmp(scheduler))
        return;
    if (!f->is_started)
        start(f);
    jump(f->resume);
}

static bool run_block(unsigned threads, bool backwards)
{
    unsigned waiting;
    do {
        waiting = 0;
        for (unsigned k = 0; k < threads; k++) {
            fibre_here.thread = backwards ? threads - 1 - k : k;
            resume(&fibres[fibre_here.thread]);
            waiting += fibres[fibre_here.thread].is_waiting;
        }
    } while (waiting == threads);
    for (unsigned k = 0; k < threads; k++)
        fibres[k].is_started = !fibres[k].is_waiting; // those left at a barrier start afresh
    return waiting == 0;
}

bool fibres_run(unsigned blocks, unsigned threads, void (*kernel)(const void *), const void *args)
{
    static bool backwards;
    backwards = !backwards;
    current_kernel = kernel;
    current_args = args;
    fibre_here.threads = threads;
    for (unsigned k = 0; k < blocks; k++) {
        fibre_here.block = backwards ? blocks - 1 - k : k;
        if (!run_block(threads, backwards))
            return false;
    }
    return true;
}
