#include "tools/bake/tiled_xml.h"

#include "common/base/units.h"
#include "common/base/vec.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>

enum { DEPTH_MAX = 256 };

typedef enum {
    AS_ITEM,   /* of the parent's list `key` */
    AS_MEMBER, /* the parent's `key` */
    AS_PARENT, /* its attributes and children are the parent's own */
    AS_IMAGE,  /* the parent's "imagewidth" and "imageheight" */
    AS_POINTS, /* the parent's list `key` of x and y */
    AS_TILE,   /* one more number in the parent's "data" */
} becomes_t;

typedef struct {
    const char *parent, *name; /* a NULL parent is a map or a group */
    becomes_t becomes;
    const char *key, *type;
} element_t;

/* Any other element is skipped, with all that it holds. */
static const element_t ELEMENTS[] = {
    {"data", "tile", AS_TILE, "data", NULL},
    {"chunk", "tile", AS_TILE, "data", NULL},
    {"data", "chunk", AS_ITEM, "chunks", NULL},
    {"layer", "data", AS_PARENT, NULL, NULL},
    {NULL, "layer", AS_ITEM, "layers", "tilelayer"},
    {NULL, "objectgroup", AS_ITEM, "layers", "objectgroup"},
    {NULL, "imagelayer", AS_ITEM, "layers", "imagelayer"},
    {NULL, "group", AS_ITEM, "layers", "group"},
    {"map", "tileset", AS_ITEM, "tilesets", NULL},
    {"tileset", "tileoffset", AS_MEMBER, "tileoffset", NULL},
    {"tileset", "tile", AS_ITEM, "tiles", NULL},
    {"tile", "image", AS_IMAGE, NULL, NULL},
    {"tile", "properties", AS_PARENT, NULL, NULL},
    {"properties", "property", AS_ITEM, "properties", NULL},
    {"template", "tileset", AS_MEMBER, "tileset", NULL},
    {"template", "object", AS_MEMBER, "object", NULL},
    {"objectgroup", "object", AS_ITEM, "objects", NULL},
    {"object", "properties", AS_PARENT, NULL, NULL},
    {"object", "ellipse", AS_MEMBER, "ellipse", NULL},
    {"object", "capsule", AS_MEMBER, "capsule", NULL},
    {"object", "point", AS_MEMBER, "point", NULL},
    {"object", "text", AS_MEMBER, "text", NULL},
    {"object", "polygon", AS_POINTS, "polygon", NULL},
    {"object", "polyline", AS_POINTS, "polyline", NULL},
};

typedef struct {
    const char *name;
    json_t *node; /* NULL while skipping */
} level_t;

typedef struct {
    const char *path;
    diagnostics_t *diagnostics;
    xmlParserCtxt *parser;
    bool has_failed;
    json_t *root;
    level_t open[DEPTH_MAX];
    size_t depth;
    VEC(char) text; /* since the last tag */
} reader_t;

static void fail(reader_t *reader, const char *what, const char *detail)
{
    if (!reader->has_failed)
        diagnostics_error(reader->diagnostics, (file_line_t){reader->path, (unsigned)reader->parser->input->line},
                          "%s%.*s", what, (int)strcspn(detail, "\n"), detail);
    reader->has_failed = true;
}

static void stop(reader_t *reader, const char *why)
{
    fail(reader, why, "");
    xmlStopParser(reader->parser);
}

static const element_t *find_element(const char *parent, const char *name)
{
    for (const element_t *element = ELEMENTS; element < ELEMENTS + COUNT_OF(ELEMENTS); element++)
        if (!strcmp(name, element->name) &&
            (element->parent ? !strcmp(parent, element->parent) : !strcmp(parent, "map") || !strcmp(parent, "group")))
            return element;
    return NULL;
}

/* Made if it is not there. */
static json_t *list_in(json_t *node, const char *key)
{
    if (!json_is_array(json_object_get(node, key)))
        json_object_set_new(node, key, json_array());
    return json_object_get(node, key);
}

/* From "x,y x,y". What is not a number is left for the reader of the points to refuse. */
static void add_points(json_t *list, const char *text)
{
    while (text && *(text += strspn(text, " "))) {
        size_t bytes = strcspn(text, " "), x_bytes = strcspn(text, ", "), y_at = MIN(x_bytes + 1, bytes);
        json_array_append_new(list, json_pack("{ss%ss%}", "x", text, x_bytes, "y", text + y_at, bytes - y_at));
        text += bytes;
    }
}

/* Returns where the element's children go, if anywhere. */
static json_t *attach(json_t *parent, const element_t *element, json_t *node)
{
    switch (element->becomes) {
    case AS_ITEM:
        if (element->type)
            json_object_set_new(node, "type", json_string(element->type));
        json_array_append(list_in(parent, element->key), node);
        return node;
    case AS_MEMBER:
        json_object_set(parent, element->key, node);
        return node;
    case AS_PARENT:
        json_object_update_missing(parent, node);
        return parent;
    case AS_IMAGE:
        json_object_set(parent, "imagewidth", json_object_get(node, "width"));
        json_object_set(parent, "imageheight", json_object_get(node, "height"));
        break;
    case AS_POINTS:
        add_points(list_in(parent, element->key), json_string_value(json_object_get(node, "points")));
        break;
    case AS_TILE: {
        json_t *gid = json_object_get(node, "gid");
        json_array_append_new(list_in(parent, element->key), gid ? json_incref(gid) : json_integer(0));
        break;
    }
    }
    return NULL;
}

static void on_start(void *context, const xmlChar *tag, const xmlChar **attributes)
{
    reader_t *reader = context;
    if (reader->depth == DEPTH_MAX) {
        stop(reader, "elements are nested more than 256 deep");
        return;
    }
    json_t *node = json_object();
    for (size_t i = 0; attributes && attributes[i]; i += 2)
        json_object_set_new(node, (const char *)attributes[i], json_string((const char *)attributes[i + 1]));
    level_t level = {(const char *)tag, NULL}; /* the parser keeps names until it is freed */
    if (reader->depth == 0) {
        json_object_set_new(node, "type", json_string(level.name));
        level.node = reader->root = json_incref(node);
    } else {
        level_t parent = reader->open[reader->depth - 1];
        const element_t *element = parent.node ? find_element(parent.name, level.name) : NULL;
        level.node = element ? attach(parent.node, element, node) : NULL;
    }
    json_decref(node);
    reader->open[reader->depth++] = level;
    reader->text.count = 0;
}

static void on_text(void *context, const xmlChar *text, int bytes)
{
    reader_t *reader = context;
    VEC_RESERVE(&reader->text, reader->text.count + (size_t)bytes + 1);
    memcpy(reader->text.at + reader->text.count, text, (size_t)bytes);
    reader->text.count += (size_t)bytes;
}

static void on_end(void *context, const xmlChar *tag)
{
    (void)tag;
    reader_t *reader = context;
    level_t level = reader->open[--reader->depth];
    const char *key = !strcmp(level.name, "property")                               ? "value"
                      : !strcmp(level.name, "data") || !strcmp(level.name, "chunk") ? "data"
                                                                                    : NULL;
    if (level.node && key && !json_object_get(level.node, key))
        json_object_set_new(level.node, key, json_stringn(reader->text.at ? reader->text.at : "", reader->text.count));
    reader->text.count = 0;
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id, const xmlChar *system_id,
                      xmlChar *content)
{
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    stop(context, "the file declares an XML entity, which Tiled never does");
}

static void on_error(void *context, const char *format, ...)
{
    (void)format;
    reader_t *reader = context;
    const xmlError *error = xmlCtxtGetLastError(reader->parser);
    const xmlParserInput *input = reader->parser->input;
    bool is_at_end = !memchr(input->cur, '>', (size_t)(input->end - input->cur)) &&
                     !(error && error->code == XML_ERR_TAG_NAME_MISMATCH);
    fail(reader,
         is_at_end ? "the file is cut short: " : "not valid XML: ", error && error->message ? error->message : "");
}

json_t *tiled_xml_parse(const char *path, const char *text, size_t bytes, diagnostics_t *diagnostics)
{
    reader_t reader = {.path = path, .diagnostics = diagnostics, .parser = xmlCreateMemoryParserCtxt(text, (int)bytes)};
    if (!reader.parser)
        out_of_memory(bytes);
    /* A large layer passes the parser's own limits. With no entity declared, only the likes of &amp; are replaced. */
    xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOENT | XML_PARSE_IGNORE_ENC);
    *reader.parser->sax = (xmlSAXHandler){.startElement = on_start,
                                          .endElement = on_end,
                                          .characters = on_text,
                                          .ignorableWhitespace = on_text,
                                          .entityDecl = on_entity,
                                          .error = on_error};
    reader.parser->userData = &reader;
    xmlParseDocument(reader.parser);
    xmlFreeDoc(reader.parser->myDoc);
    xmlFreeParserCtxt(reader.parser);
    VEC_FREE(&reader.text);
    if (!reader.has_failed)
        return reader.root;
    json_decref(reader.root);
    return NULL;
}
