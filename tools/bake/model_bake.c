#include "tools/bake/model_bake.h"

#include "tools/bake/floors.h"
#include "tools/bake/model.h"
#include "tools/bake/stitch.h"

/* An engine's mesh has corners that were meant to meet, and that floats and rounding have put this many hundredths
 * apart. */
enum { NAVMESH_SLACK = 2 };

static void block_sight(shapes_t *shapes, const model_t *model)
{
    for (size_t i = 0; i < model->count; i++)
        *VEC_ADD(&shapes->triangles) = model->at[i];
}

static bool take_navmesh(const bake_request_t *request, const model_t *mesh, diagnostics_t *diagnostics,
                         shapes_t *shapes)
{
    file_line_t source = {request->source, 0};
    patches_t patches = {0};
    for (size_t i = 0; i < mesh->count; i++)
        patches_add(&patches, mesh->at[i].corners, 3, 0);
    size_t doubled = stitch(&patches, (stitch_slack_t){NAVMESH_SLACK, (int32_t)request->model.floors.climb});
    patches_to_shapes(&patches, shapes);
    patches_free(&patches);
    if (!shapes->outlines.count) {
        diagnostics_error(diagnostics, source,
                          "seen from above, none of its faces has an area; check --up and --scale");
        return false;
    }
    if (doubled)
        diagnostics_warning(diagnostics, source, "left out %zu triangles that lie on top of others", doubled);
    if (!request->model.sight) {
        diagnostics_warning(diagnostics, source,
                            "a navigation mesh has no walls, so only its floors block sight; --sight takes the level");
        block_sight(shapes, mesh);
        return true;
    }
    model_t level = {0};
    bool is_read = model_read(request->model.sight, &request->model.placement, diagnostics, &level);
    block_sight(shapes, &level);
    VEC_FREE(&level);
    return is_read;
}

bool model_bake(const bake_request_t *request, diagnostics_t *diagnostics, shapes_t *shapes)
{
    model_t model = {0};
    bool is_made = model_read(request->source, &request->model.placement, diagnostics, &model);
    if (is_made && request->model.is_navmesh) {
        is_made = take_navmesh(request, &model, diagnostics, shapes);
    } else if (is_made) {
        is_made = floors_find(request, &model, diagnostics, shapes);
        block_sight(shapes, &model);
    }
    VEC_FREE(&model);
    return is_made;
}
