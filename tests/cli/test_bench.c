// The rows and columns of `tela bench`. How long anything took is never judged.
#include "tests/cli/program.h"

#include <string.h>

#define BENCH "tela bench --frames 1 --samples 2 "

TEST(the_csv_has_its_columns_and_a_row_for_each_operation)
{
    expect(0, BENCH "--particles 300 --backend openmp --threads 1 --csv > b.csv");
    assert_string_equal(expect(0, "head -1 b.csv").out,
                        "operation,particles,precision,backend,device,workers,samples,iterations,"
                        "median_us,min_us,max_us,stddev_us,working_set_bytes,traffic_bytes,"
                        "gb_per_s,stream_gb_per_s,stream_fraction,speedup,efficiency,"
                        "transfer_bytes,dma_commands\n");
    assert_string_equal(expect(0, "sed 1d b.csv | cut -d, -f1 | xargs").out,
                        "axpy dot scalar_product block_product hybrid_product jacobi_iteration "
                        "multilevel_iteration jacobi_solve multilevel_solve\n");
    assert_string_equal(expect(0, "sed 1d b.csv | cut -d, -f2-4,6,7,18- | uniq").out,
                        "289,single,openmp,1,2,1.0000,1.0000,0,0\n");
    assert_string_equal(expect(0, "awk -F, 'NR > 1 && $8 + 0 > 0 { print $1 }' b.csv").out,
                        "jacobi_solve\nmultilevel_solve\n");
    // The rows in which the spread is in order and every bandwidth is filled in.
    assert_string_equal(
        expect(0, "awk -F, 'NR > 1 && $10 <= $9 && $9 <= $11 && $15 && $16 && $17' b.csv | wc -l")
            .out,
        "9\n");
}

TEST(the_lists_multiply)
{
    assert_string_equal(expect(0, BENCH "--operations axpy --particles 256,1024 --backend openmp "
                                        "--precision double,single --threads 2,1 --csv | "
                                        "sed 1d | cut -d, -f2,3,6,13,14")
                            .out,
                        "256,double,2,12288,18432\n256,double,1,12288,18432\n"
                        "1024,double,2,49152,73728\n1024,double,1,49152,73728\n"
                        "256,single,2,6144,9216\n256,single,1,6144,9216\n"
                        "1024,single,2,24576,36864\n1024,single,1,24576,36864\n");
}

TEST(weak_scaling_grows_the_sheet_with_the_workers)
{
    assert_string_equal(expect(0, BENCH "--operations dot --particles 100 --backend openmp "
                                        "--threads 1,4 --scaling weak --csv | cut -d, -f2,6")
                            .out,
                        "particles,workers\n100,1\n400,4\n");
}

TEST(spes_report_their_dma_for_each_way_to_reach_the_vector)
{
    expect(0, BENCH "--particles 1024 --backend spe --csv --operations "
                    "hybrid_product,prefetched_product,on_demand_product > b.csv");
    assert_string_equal(expect(0, "awk -F, 'NR > 1 && $20 > $14 && $21 > 0' b.csv | wc -l").out,
                        "3\n");
    assert_string_equal(expect(0, "awk -F, 'NR > 1 && $21 > $2 { print $1 }' b.csv").out,
                        "on_demand_product\n");
}

TEST(the_table_lines_up)
{
    const char *table = expect(0, BENCH "--operations dot,jacobi_solve --particles 64").out;
    const size_t width = strcspn(table, "\n") + 1;
    assert_int_equal(strlen(table), 3 * width);
    assert_contains(table, " median_us ");
    assert_memory_equal(table + width, "dot  ", 5);
    assert_memory_equal(table + 2 * width, "jacobi_solve  ", 14);
}

TEST(bad_usage_exits_2_with_the_remedy)
{
    static const char *const cases[][2] = {
        {"tela bench --operations axpy,dto", "did you mean 'dot'?"},
        {"tela bench --particles 1024,9", "give whole numbers from 64 to 20000000"},
        {"tela bench --threads 1,two", "give whole numbers from 1 to"},
        {"tela bench --threads ,", "the list is empty"},
        {"tela bench --threads $(seq -s, 33)", "give at most 32 values"},
        {"tela bench --scaling week", "did you mean 'weak'?"},
        {"tela bench --samples 0", "give a whole number from 1"},
        {"tela bench --frames 0", "give --frames 1 or more"},
        {"tela bench --set 'cloths.0.pins.0.box={min: [-9, -9, -9], max: [9, 9, 9]}'",
         "time a cloth that is moving"},
        {"tela bench sphere", "takes no scene"},
        {"tela bench -o out", "not an option of this command"},
        {"tela check sphere --csv", "not an option of this command"},
        {"tela check sphere --threads 1,2", "give a whole number from 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome o = expect(2, cases[i][0]);
        assert_contains(o.err, cases[i][1]);
        assert_string_equal(o.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_csv_has_its_columns_and_a_row_for_each_operation),
        SANDBOXED(the_lists_multiply),
        SANDBOXED(weak_scaling_grows_the_sheet_with_the_workers),
        SANDBOXED(spes_report_their_dma_for_each_way_to_reach_the_vector),
        SANDBOXED(the_table_lines_up),
        SANDBOXED(bad_usage_exits_2_with_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
