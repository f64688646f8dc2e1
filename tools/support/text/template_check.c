#include "tools/support/text/template_check.h"

#include "common/base/nearest.h"

void template_check(template_check_t *check, const agro_world_t *world, const text_command_t *command,
                    file_line_t place)
{
    char name[NAME_BYTES];
    if (!arguments_have(&command->arguments, OPTION_TEMPLATE) ||
        !name_fold(command_given_name(command, OPTION_TEMPLATE), name))
        return;
    if (check->known.names.count == 0)
        for (size_t i = 0; i < world->template_count; i++)
            name_index_add(&check->known, world->templates[i]);
    if (name_index_find(&check->known, name) != NAME_UNKNOWN || name_index_find(&check->warned, name) != NAME_UNKNOWN)
        return;
    name_index_add(&check->warned, name);
    nearest_t nearest = name_index_nearest(&check->known, name);
    char suggestion[SUGGESTION_BYTES];
    diagnostics_warning(&check->report, place, "unknown template '%s'%s; commands that name it are refused", name,
                        name_suggest(suggestion, &nearest));
}

void template_check_free(template_check_t *check)
{
    name_index_free(&check->known);
    name_index_free(&check->warned);
}
