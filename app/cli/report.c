#include "app/cli/report.h"

int problem_report(problem *p)
{
    if (*p->text)
        fprintf(stderr, "%s\n", p->text);
    *p->text = '\0';
    return p->kind == PROBLEM_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_RUN_FAILED;
}

tela_sim *start_and_warn(const scene_desc *s, problem *p)
{
    tela_sim *sim = scene_start(s, p);
    tela_run_info info = TELA_SIZED(info);
    if (sim && tela_get_run_info(sim, &info) == TELA_OK && info.notice)
        fprintf(stderr, "%s: warning: using %s, having passed over %s\n", s->name, info.device,
                info.notice);
    return sim;
}

static void print_and_free(FILE *out, const finding_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const finding *f = &list->items[i];
        if (f->is_warning || out)
            fprintf(f->is_warning ? stderr : out, "%s: %s%s\n", f->source,
                    f->is_warning ? "warning: " : "", f->text);
    }
    free(list->items);
}

bool report_findings(FILE *out, const scene_desc *s, tela_sim *sim, problem *p)
{
    finding_list list;
    const bool ok = scene_findings(&list, s, sim, p);
    print_and_free(out, &list);
    return ok;
}

bool report_fitting(const scene_desc *s, tela_sim *sim, problem *p)
{
    finding_list list;
    const bool ok = scene_fitting(&list, s, sim, p);
    print_and_free(NULL, &list);
    return ok;
}
