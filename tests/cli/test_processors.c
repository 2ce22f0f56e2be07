// How many threads a run takes and where they go, on a machine that it may use only in part.
#include "accel/host/processors.h"
#include "tests/cli/program.h"

#include <stdlib.h>
#include <unistd.h>

#define SMALL "hang -q --format none --overwrite --set cloths.0.grid.particles=5 -o out "
#define THREAD_COUNTS "&& sed -n 's/.*\"threads\": //p' $(find out -name run.json) | sort -u"
#define RUN "tela run " SMALL "--frames 0 " THREAD_COUNTS
#define SWEEP "tela sweep " SMALL "--frames 0 --vary air.drag=1,2,3 " THREAD_COUNTS

// The first two processors that this process may use, and a command that keeps another to them.
#define TWO_PROCESSORS                                                                             \
    "set -- $(for k in $(seq 0 1023); do taskset -c $k echo $k 2>/dev/null; done | head -n 2); "   \
    "test $# = 2 && echo $1 >first && echo $1,$2 >both"
#define ON_TWO "taskset -c $(cat both) env "

static void need_two_processors(void)
{
    unsetenv("OMP_NUM_THREADS");
    need("two processors", cpu_quota("") >= 2 ? TWO_PROCESSORS : "false");
}

static void mount_group(const char *groups, const char *files)
{
    expect(0, "rm -rf proc sys && mkdir -p proc/self sys/fs/cgroup/job/step sys/fs/cgroup/cpu/job");
    save_text("proc/self/cgroup", groups);
    assert_int_equal(chdir("sys/fs/cgroup"), 0);
    expect(0, files);
    assert_int_equal(chdir("../../.."), 0);
}

TEST(the_quota_is_the_least_of_a_group_and_its_ancestors)
{
    assert_true(isinf(cpu_quota(".")));
    mount_group("0::/job/step\n", "echo max 100000 >job/step/cpu.max");
    assert_true(isinf(cpu_quota(".")));
    mount_group("0::/job/step\n", "echo 400000 100000 >job/step/cpu.max; "
                                  "echo 125000 50000 >job/cpu.max; echo 9 1 >cpu.max");
    assert_near(cpu_quota("."), 2.5, 0);
    mount_group("0::/\n", "echo 50000 100000 >cpu.max; echo 1 100000 >job/cpu.max");
    assert_near(cpu_quota("."), 0.5, 0);
}

TEST(the_quota_is_found_under_cgroup_v1)
{
    mount_group("4:cpuset:/job\n3:cpu,cpuacct:/\n0::/\n",
                "echo -1 >cpu/cpu.cfs_quota_us; echo 1000 >cpu/job/cpu.cfs_quota_us; "
                "echo 100000 | tee cpu/cpu.cfs_period_us cpu/job/cpu.cfs_period_us");
    assert_true(isinf(cpu_quota(".")));
    // As in a container, where the group's own folder is what is mounted.
    mount_group("3:cpuacct,cpu:/docker/0123\n",
                "echo 300000 >cpu/cpu.cfs_quota_us; echo 100000 >cpu/cpu.cfs_period_us");
    assert_near(cpu_quota("."), 3, 0);
}

TEST(a_run_keeps_to_its_quota)
{
    need_two_processors();
    need("a mount namespace", "unshare -rm mount -t tmpfs none /sys/fs/cgroup");
    save_text("limited", "mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir cpu && "
                         "echo 7 10 >cpu.max && echo 7 >cpu/cpu.cfs_quota_us && "
                         "echo 10 >cpu/cpu.cfs_period_us && cd - >/dev/null && exec \"$@\"");
    assert_string_equal(expect(0, "unshare -rm sh limited " RUN).out, "1,\n");
    assert_string_equal(expect(0, "OMP_NUM_THREADS=3 unshare -rm sh limited " RUN).out, "3,\n");
}

TEST(binding_leaves_every_thread_all_of_the_places)
{
    need_two_processors();
    assert_string_equal(expect(0, ON_TWO "OMP_PROC_BIND=true " SWEEP).out, "2,\n");
    assert_string_equal(expect(0, "rm -r out && " ON_TWO "OMP_PLACES=threads " SWEEP).out, "2,\n");
    assert_string_equal(expect(0, "rm -r out && " ON_TWO "OMP_PLACES={$(cat first)} " RUN).out,
                        "1,\n");

    const char *allowed = expect(0, ON_TWO "grep Cpus_allowed_list /proc/self/status").out;
    assert_string_equal(expect(0, "rm -r out; " ON_TWO "OMP_PROC_BIND=close tela run " SMALL
                                  "--frames 1000000 & "
                                  "until test -e out/stats.csv; do sleep 0.01; done; "
                                  "grep -h Cpus_allowed_list /proc/$!/task/*/status >lists; "
                                  "kill $!; wait; test $(wc -l <lists) -ge 2 && sort -u lists")
                            .out,
                        allowed);
}

// The machine is made to seem larger than it is.
TEST(ranks_divide_the_processors_that_they_are_allowed)
{
    skip_if_quick();
    need_two_processors();
    need_mpi();
    need("a mount namespace", "unshare -rm mount -t tmpfs none /sys/fs/cgroup");
    save_text("larger",
              "echo 0-63 >online && mount --bind online /sys/devices/system/cpu/online && "
              "exec \"$@\"");
    assert_string_equal(expect(0, "unshare -rm sh larger " ON_TWO MPIRUN SWEEP).out, "1,\n");
    assert_string_equal(expect(0, ON_TWO "OMP_NUM_THREADS=3 " MPIRUN SWEEP).out, "3,\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_quota_is_the_least_of_a_group_and_its_ancestors),
        SANDBOXED(the_quota_is_found_under_cgroup_v1),
        SANDBOXED(a_run_keeps_to_its_quota),
        SANDBOXED(binding_leaves_every_thread_all_of_the_places),
        SANDBOXED(ranks_divide_the_processors_that_they_are_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
