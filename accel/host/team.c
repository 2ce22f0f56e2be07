#include "accel/host/team.h"

#include "accel/host/pool.h"
#include "accel/host/processors.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

// The items given to one thread: the next in the low half, the end in the high half. A thread gets
// the same share of every loop, which keeps its rows in its own cache. A short loop
// mostly waits for cache lines, so the task comes in the same one.
typedef struct share {
    _Alignas(64) atomic_uint_least64_t range;
    team_task *task;
    void *context;
} share;

struct team {
    _Alignas(64) atomic_uint finished; // items, by the helpers, in all loops so far
    _Alignas(64) uint32_t awaited;     // what that comes to by the end of this loop
    _Alignas(64) atomic_bool running;
    uint32_t size;
    share *shares;

    // The helpers are one OpenMP region that lasts as long as the team, opened by `host`. A region
    // for each frame would end in a barrier that spins, which halves the speed on a busy machine.
    pthread_t host;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_bool started;
    bool stopping;
    pool memory;
};

uint32_t team_size(const team *t)
{
    return t->size;
}

// Spins while the wait is likely to be short, then offers the core to others, and at last sleeps.
static void idle(uint32_t *turns)
{
    enum { SPINS = 1000, YIELDS = 20000 };
    if (*turns < SPINS) {
#ifdef __x86_64__
        _mm_pause();
#endif
    } else if (*turns < SPINS + YIELDS) {
        sched_yield();
    } else {
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
        return;
    }
    ++*turns;
}

// The owner takes from the front and anyone else from the back.
static bool claim(share *s, bool owner, uint32_t *item)
{
    uint_least64_t range = atomic_load_explicit(&s->range, memory_order_relaxed);
    while ((uint32_t)range < range >> 32) {
        const uint_least64_t rest = owner ? range + 1 : range - ((uint_least64_t)1 << 32);
        if (atomic_compare_exchange_weak(&s->range, &range, rest)) {
            *item = (uint32_t)(owner ? range : rest >> 32);
            return true;
        }
    }
    return false;
}

// A claimed item keeps its loop open, so the task may be read after the claim and not before.
// Returns how many it has done.
static uint32_t work(share *s, bool owner)
{
    uint32_t done = 0;
    for (uint32_t item; claim(s, owner, &item); done++)
        s->task(s->context, item);
    return done;
}

static void help(team *t, uint32_t self)
{
    uint32_t turns = 0;
    while (atomic_load_explicit(&t->running, memory_order_relaxed)) {
        const uint_least64_t range =
            atomic_load_explicit(&t->shares[self].range, memory_order_relaxed);
        if ((uint32_t)range < range >> 32) {
            for (uint32_t k = 0; k < t->size; k++) {
                const uint32_t done = work(&t->shares[(self + k) % t->size], k == 0);
                if (done > 0)
                    atomic_fetch_add_explicit(&t->finished, done, memory_order_release);
            }
            turns = 0;
        } else {
            idle(&turns);
        }
    }
}

// Velocities that die away reach the denormals, which are slow on many x86 processors. Returns the
// mode to go back to.
static unsigned flush_denormals(void)
{
#ifdef __x86_64__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

static void restore_denormals(unsigned mode)
{
#ifdef __x86_64__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

// False once the team is stopping.
static bool wait_for_run(team *t)
{
    pthread_mutex_lock(&t->lock);
    while (!t->stopping && !atomic_load(&t->running))
        pthread_cond_wait(&t->wake, &t->lock);
    const bool wanted = !t->stopping;
    pthread_mutex_unlock(&t->lock);
    return wanted;
}

static void *host_helpers(void *context)
{
    team *t = context;
#pragma omp parallel num_threads(t->size - 1)
    {
        unbind_thread();
        atomic_store(&t->started, true);
        flush_denormals();
        while (wait_for_run(t))
            help(t, (uint32_t)omp_get_thread_num() + 1);
    }
    return NULL;
}

static void wake_helpers(team *t, bool to_stop)
{
    pthread_mutex_lock(&t->lock);
    t->stopping = to_stop;
    atomic_store(&t->running, !to_stop);
    pthread_mutex_unlock(&t->lock);
    pthread_cond_broadcast(&t->wake);
}

// Lives until the team's lock is free.
static void *placeholder(void *context)
{
    team *t = context;
    pthread_mutex_lock(&t->lock);
    pthread_mutex_unlock(&t->lock);
    return NULL;
}

// OpenMP ends the process if it cannot start a thread, so we first try as many of our own.
static bool has_room_for_helpers(team *t, pthread_t *threads)
{
    uint32_t started = 0;
    pthread_mutex_lock(&t->lock);
    while (started < t->size - 1 && pthread_create(&threads[started], NULL, placeholder, t) == 0)
        started++;
    pthread_mutex_unlock(&t->lock);
    for (uint32_t k = 0; k < started; k++)
        pthread_join(threads[k], NULL);
    return started == t->size - 1;
}

// Waits for them, lest the caller take that room first.
static bool start_helpers(team *t, pthread_t *threads)
{
    if (!has_room_for_helpers(t, threads) || pthread_create(&t->host, NULL, host_helpers, t) != 0)
        return false;
    for (uint32_t turns = 0; !atomic_load(&t->started);)
        idle(&turns);
    return true;
}

team *team_create(uint32_t size)
{
    pool memory = {0};
    team *t = POOL_NEW(&memory, team, 1);
    share *shares = POOL_NEW(&memory, share, size);
    pthread_t *threads = POOL_NEW(&memory, pthread_t, size);
    if (!memory.failed) {
        t->size = size;
        t->shares = shares;
        t->memory = memory;
        pthread_mutex_init(&t->lock, NULL);
        pthread_cond_init(&t->wake, NULL);
        if (size == 1 || start_helpers(t, threads))
            return t;
    }
    pool_free(&memory);
    return NULL;
}

void team_destroy(team *t)
{
    if (!t)
        return;
    if (t->size > 1) {
        wake_helpers(t, true);
        pthread_join(t->host, NULL);
    }
    pthread_cond_destroy(&t->wake);
    pthread_mutex_destroy(&t->lock);
    pool memory = t->memory;
    pool_free(&memory);
}

void team_run(team *t, void (*lead)(void *context), void *context)
{
    const unsigned mode = flush_denormals();
    wake_helpers(t, false);
    lead(context);
    atomic_store(&t->running, false);
    restore_denormals(mode);
}

void team_for(team *t, uint32_t count, team_task *task, void *context)
{
    if (count < 2 || !t || t->size < 2 ||
        !atomic_load_explicit(&t->running, memory_order_relaxed)) {
        for (uint32_t item = 0; item < count; item++)
            task(context, item);
        return;
    }
    for (uint64_t k = t->size; k-- > 0;) {
        const uint64_t first = count * k / t->size;
        const uint64_t end = count * (k + 1) / t->size;
        t->shares[k].task = task;
        t->shares[k].context = context;
        atomic_store_explicit(&t->shares[k].range, end << 32 | first, memory_order_release);
    }
    t->awaited += count;
    for (uint32_t k = 0; k < t->size; k++)
        t->awaited -= work(&t->shares[k], k == 0);
    uint32_t turns = 0;
    while (atomic_load_explicit(&t->finished, memory_order_acquire) != t->awaited)
        idle(&turns);
}

double clock_ms(void)
{
    return 1000 * omp_get_wtime();
}
