#include "tools/bake/model.h"

#include "common/base/geometry.h"
#include "tools/bake/obj_text.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <float.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IMPORT_STEPS = aiProcess_Triangulate | aiProcess_ValidateDataStructure };

/* A node, with all the transforms from it up to the model's origin. Assimp would multiply those in floats. */
typedef struct {
    const struct aiNode *node;
    double rows[3][4];
} placed_node_t;

typedef struct {
    file_line_t file;
    const placement_t *placement;
    diagnostics_t *diagnostics;
    model_t *model;
    double largest; /* of the floats that were read as lengths, in the model's units */
} reading_t;

static double hundredths_per_unit(const placement_t *placement)
{
    return (double)placement->scale_millionths / 10000;
}

/* How much the transform stretches the node's own axis. */
static double stretch(const placed_node_t *placed, int axis)
{
    return hypot(hypot(placed->rows[0][axis], placed->rows[1][axis]), placed->rows[2][axis]);
}

static void note_lengths(reading_t *reading, const placed_node_t *placed, struct aiVector3D lengths)
{
    const float each[] = {lengths.x, lengths.y, lengths.z};
    for (int axis = 0; axis < 3; axis++)
        reading->largest = fmax(reading->largest, fabsf(each[axis]) * stretch(placed, axis));
}

static placed_node_t place_node(reading_t *reading, const placed_node_t *parent, const struct aiNode *node)
{
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const double own[4][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}, {0, 0, 0, 1}};
    placed_node_t placed = {.node = node};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 4; i++)
                placed.rows[row][column] += parent->rows[row][i] * own[i][column];
        }
    }
    note_lengths(reading, parent, (struct aiVector3D){m->a4, m->b4, m->c4});
    return placed;
}

static bool is_mirrored(const placed_node_t *placed)
{
    double volume = 0;
    for (int i = 0; i < 3; i++)
        volume += placed->rows[0][i] * (placed->rows[1][(i + 1) % 3] * placed->rows[2][(i + 2) % 3] -
                                        placed->rows[1][(i + 2) % 3] * placed->rows[2][(i + 1) % 3]);
    return volume < 0;
}

/* Halves round upward on both sides of 0, so that moving a model does not change its shape. */
static bool place_corner(const reading_t *reading, const placed_node_t *placed, struct aiVector3D vertex,
                         point_t *corner)
{
    const placement_t *placement = reading->placement;
    double theirs[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = placed->rows[axis];
        theirs[axis] = row[0] * vertex.x + row[1] * vertex.y + row[2] * vertex.z + row[3];
    }
    double ours[3] = {theirs[0], placement->is_z_up ? theirs[1] : -theirs[2], theirs[placement->is_z_up ? 2 : 1]};
    for (int axis = 0; axis < 3; axis++) {
        ours[axis] = floor(ours[axis] * hundredths_per_unit(placement) + 0.5) + (double)placement->offset[axis];
        if (isnan(ours[axis]) || fabs(ours[axis]) > POSITION_MAX) {
            diagnostics_error(reading->diagnostics, reading->file,
                              "a corner of '%.80s' is at %c = %.10g, and positions are within %d of 0",
                              placed->node->mName.data, "xyz"[axis], ours[axis] / 100, POSITION_MAX / 100);
            return false;
        }
    }
    *corner = (point_t){(int32_t)ours[0], (int32_t)ours[1], (int32_t)ours[2]};
    return true;
}

/* Points and lines are passed over. */
static bool read_mesh(reading_t *reading, const placed_node_t *placed, const struct aiMesh *mesh)
{
    bool is_reversed = is_mirrored(placed);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        if (reading->model->count == GROUND_TRIANGLES_MAX) {
            diagnostics_error(reading->diagnostics, reading->file, "it has more than %d triangles",
                              GROUND_TRIANGLES_MAX);
            return false;
        }
        point_t *corners = VEC_ADD(reading->model)->corners;
        for (int i = 0; i < 3; i++) {
            if (!place_corner(reading, placed, mesh->mVertices[face->mIndices[i]], &corners[is_reversed ? 2 - i : i]))
                return false;
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        note_lengths(reading, placed, mesh->mVertices[i]);
    return true;
}

static bool read_scene(reading_t *reading, const struct aiScene *scene, const double origin[3])
{
    const placed_node_t top = {.rows = {{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    VEC(placed_node_t) waiting = {0};
    bool is_read = true;
    if (scene->mRootNode)
        *VEC_ADD(&waiting) = place_node(reading, &top, scene->mRootNode);
    while (is_read && waiting.count) {
        placed_node_t placed = waiting.at[--waiting.count];
        for (unsigned i = 0; is_read && i < placed.node->mNumMeshes; i++)
            is_read = read_mesh(reading, &placed, scene->mMeshes[placed.node->mMeshes[i]]);
        for (unsigned i = 0; i < placed.node->mNumChildren; i++)
            *VEC_ADD(&waiting) = place_node(reading, &placed, placed.node->mChildren[i]);
    }
    VEC_FREE(&waiting);
    return is_read;
}

static const struct aiScene *checked(const reading_t *reading, const struct aiScene *scene)
{
    if (!scene)
        diagnostics_error(reading->diagnostics, reading->file,
                          "the model is damaged, cut short or of another type: %.400s", aiGetErrorString());
    return scene;
}

static const struct aiScene *import_obj(const reading_t *reading, double origin[3])
{
    obj_text_t obj = {0};
    const struct aiScene *scene = NULL;
    if (obj_text_read(reading->file.file, MODEL_BYTES_MAX, reading->diagnostics, &obj))
        scene = checked(reading, aiImportFileFromMemory(obj.text.at, (unsigned)obj.text.count, IMPORT_STEPS, "obj"));
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = (double)obj.origin[axis];
    VEC_FREE(&obj.text);
    return scene;
}

static const struct aiScene *import_gltf(const reading_t *reading)
{
    const char *path = reading->file.file;
    struct stat file;
    if (access(path, R_OK) != 0 || stat(path, &file) != 0)
        diagnostics_error(reading->diagnostics, reading->file, "cannot read the file: %s", strerror(errno));
    else if (!S_ISREG(file.st_mode) || file.st_size > MODEL_BYTES_MAX)
        diagnostics_error(reading->diagnostics, reading->file, "a model must be a plain file of at most %d bytes",
                          MODEL_BYTES_MAX);
    else
        return checked(reading, aiImportFile(path, IMPORT_STEPS));
    return NULL;
}

static const struct aiScene *import(const reading_t *reading, double origin[3])
{
    const char *ending = strrchr(reading->file.file, '.');
    if (ending && strcasecmp(ending, ".obj") == 0)
        return import_obj(reading, origin);
    if (ending && (strcasecmp(ending, ".gltf") == 0 || strcasecmp(ending, ".glb") == 0))
        return import_gltf(reading);
    diagnostics_error(reading->diagnostics, reading->file, "cannot tell its type; a model is .obj, .gltf or .glb");
    return NULL;
}

bool model_read(const char *path, const placement_t *placement, diagnostics_t *diagnostics, model_t *model)
{
    reading_t reading = {{path, 0}, placement, diagnostics, model, 0};
    double origin[3] = {0};
    const struct aiScene *scene = import(&reading, origin);
    bool is_read = scene && read_scene(&reading, scene, origin);
    aiReleaseImport(scene);
    if (!is_read)
        return false;
    if (!model->count)
        diagnostics_error(diagnostics, reading.file, "it has no faces");
    double error = reading.largest * FLT_EPSILON / 2 * hundredths_per_unit(placement);
    if (error > 1)
        diagnostics_warning(diagnostics, reading.file,
                            "numbers as large as its %.0f are read as floats, and may be off by %.2f units; export it "
                            "near 0, and move it with --offset",
                            reading.largest, error / 100);
    return model->count > 0;
}
