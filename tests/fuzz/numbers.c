// A fuzz target for the reader of weights and maps.
#include "app/formats/number_list.h"
#include "tests/fuzz/target.h"

static void prepare(seed_taker *take)
{
    take_texts(take, (const char *const[]){
                         "1\n0.5\n0\n", "\xef\xbb\xbf# hem\r\n\"1e-1\",,\r\n\r\n 2 # top", NULL});
}

static bool run(const char *input, size_t size)
{
    double_array numbers;
    problem p = {0};
    const bool accepted = number_list_parse(&numbers, "f.txt", input, size, &p);
    assert_true(2 * numbers.count <= size + 1);
    for (size_t k = 0; k < numbers.count; k++)
        assert_true(isfinite(numbers.items[k]));
    free(numbers.items);
    return accepted || check_refusal(&p);
}

const fuzz_target fuzz_numbers = {"numbers", prepare, run};
